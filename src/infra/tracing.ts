import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";

/** A trace's id and a span's, joined by a hyphen. It is stored with a message and its posts, to cross processes. */
export type TraceRef = string;

export interface Span {
  ref: TraceRef;
  end(failed: boolean): void;
}

export type StartSpan = (name: string, parent: TraceRef | null) => Span;

/** With no exporter there are no spans, only an id for the log. */
const idOnly: StartSpan = (_name, parent) => {
  const id = randomUUID().replaceAll("-", "");
  return { ref: parent ?? `${id}-${id.slice(0, 16)}`, end() {} };
};

const current = new AsyncLocalStorage<TraceRef>();
let startSpan = idOnly;

export function recordSpansWith(recorder: StartSpan): void {
  startSpan = recorder;
}

export function currentTrace(): TraceRef | null {
  return current.getStore() ?? null;
}

export function idsOf(ref: TraceRef): { traceId: string; spanId: string } {
  const [traceId = "", spanId = ""] = ref.split("-");
  return { traceId, spanId };
}

/** Runs `work` as a span. With no parent, it begins a trace. */
export async function inSpan<Result>(
  name: string,
  parent: TraceRef | null,
  work: () => Promise<Result>,
): Promise<Result> {
  const span = startSpan(name, parent);
  try {
    const result = await current.run(span.ref, work);
    span.end(false);
    return result;
  } catch (error) {
    span.end(true);
    throw error;
  }
}
