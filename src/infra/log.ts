import { destination, type Logger, pino } from "pino";

export type Log = Logger;

/** JSON lines on standard error, so that standard output holds only a command's result. */
export function createLog(level: string): Log {
  return pino({ level, base: { pid: process.pid } }, destination({ fd: 2, sync: true }));
}
