/** How the connections that one process may take are divided. No use can then starve another. */
export interface ConnectionShares {
  /** Messages, turns, posts and everything else. */
  main: number;
  /** None when the queue is on Redis. */
  queue: number;
  /** Each of staff's reports runs on a connection of its own. */
  reports: number;
}

export interface Budget {
  DATABASE_CONNECTIONS: number;
  REDIS_URL?: string | undefined;
}

/** Each of the three queues' workers listens on a connection that it never gives back. */
const QUEUE_LISTENERS = 3;
export const FEWEST_FOR_QUEUE = QUEUE_LISTENERS + 1;
/** One statement that waits for a lock must not keep leases from being renewed, nor messages from being stored. */
export const FEWEST_MAIN = 2;
export const MOST_REPORTS = 4;
const MOST_FOR_JOBS = 5;

/** With one for reports. */
const FEWEST_ON_REDIS = FEWEST_MAIN + 1;
const FEWEST_ON_POSTGRES = FEWEST_ON_REDIS + FEWEST_FOR_QUEUE;

export function fewestConnections({ REDIS_URL }: Budget): number {
  return REDIS_URL ? FEWEST_ON_REDIS : FEWEST_ON_POSTGRES;
}

export function describeFewest({ REDIS_URL }: Budget): string {
  return REDIS_URL ? `${FEWEST_ON_REDIS}` : `${FEWEST_ON_POSTGRES}, or ${FEWEST_ON_REDIS} with REDIS_URL set`;
}

export function shareConnections({ DATABASE_CONNECTIONS: total, REDIS_URL }: Budget): ConnectionShares {
  const oneIn = (parts: number, most: number): number =>
    Math.max(1, Math.min(Math.floor(total / parts), most));
  const reports = oneIn(5, MOST_REPORTS);
  const queue = REDIS_URL ? 0 : QUEUE_LISTENERS + oneIn(6, MOST_FOR_JOBS);
  return { main: total - reports - queue, queue, reports };
}
