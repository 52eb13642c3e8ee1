import { destination, type Logger, pino } from "pino";
import { currentTrace, idsOf } from "./tracing.ts";

export type Log = Logger;

/** Lines are gathered for a moment, since a write for each would cost a busy worker more than its logging does. */
const standardError = destination({ fd: 2, sync: true, minLength: 4096, periodicFlush: 100 });
process.on("exit", () => standardError.flushSync());

function traceField(): { trace_id?: string } {
  const trace = currentTrace();
  return trace ? { trace_id: idsOf(trace).traceId } : {};
}

/** JSON lines on standard error, so that standard output holds only a command's result. */
export function createLog(level: string): Log {
  return pino({ level, base: { pid: process.pid }, mixin: traceField }, standardError);
}
