import { type ListTasksRequest, type ListTasksResponse, TaskState } from "@a2a-js/sdk";
import { RequestMalformedError } from "@a2a-js/sdk/errors";
import { DateTime } from "luxon";

const USUAL_PAGE_SIZE = 50;
const LARGEST_PAGE_SIZE = 100;

/** A task's place in the list. A page token names the last one shown, so newer tasks do not shift later pages. */
interface Position {
  /** The time of its status. */
  atMs: number;
  id: string;
}

export interface TaskSummary extends Position {
  state: TaskState;
}

export interface Page extends Omit<ListTasksResponse, "tasks"> {
  ids: string[];
}

function newestFirst(one: Position, other: Position): number {
  return other.atMs - one.atMs || one.id.localeCompare(other.id, "en");
}

function readToken(pageToken: string): Position {
  const [, time, id] = /^(\d+)-(.+)$/.exec(pageToken) ?? [];
  if (!id) throw new RequestMalformedError("pageToken must be the nextPageToken of an earlier page.");
  return { atMs: Number(time), id };
}

function readTime(timestamp: string): number {
  const time = DateTime.fromISO(timestamp, { zone: "utc" });
  if (!time.isValid)
    throw new RequestMalformedError("statusTimestampAfter must be a time such as 2026-01-31T09:00:00Z.");
  return time.toMillis();
}

/** Filters, sorts, and only then cuts out the page. */
export function choosePage(all: TaskSummary[], request: ListTasksRequest): Page {
  const { status, statusTimestampAfter, pageToken } = request;
  const pageSize = Math.min(request.pageSize || USUAL_PAGE_SIZE, LARGEST_PAGE_SIZE);
  if (pageSize < 1) throw new RequestMalformedError(`pageSize must be from 1 to ${LARGEST_PAGE_SIZE}.`);
  if (status === TaskState.UNRECOGNIZED)
    throw new RequestMalformedError("status must be a task's state, such as TASK_STATE_COMPLETED.");
  const sinceMs = statusTimestampAfter ? readTime(statusTimestampAfter) : 0;
  const lastShown = pageToken ? readToken(pageToken) : null;

  const matching = all.filter(({ state, atMs }) => (!status || state === status) && atMs >= sinceMs);
  const rest = matching.filter((task) => !lastShown || newestFirst(lastShown, task) < 0).sort(newestFirst);
  const last = rest.length > pageSize ? rest[pageSize - 1] : undefined;
  return {
    ids: rest.slice(0, pageSize).map(({ id }) => id),
    nextPageToken: last ? `${last.atMs}-${last.id}` : "",
    pageSize,
    totalSize: matching.length,
  };
}
