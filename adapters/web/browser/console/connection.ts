import { type ConsoleEvent, KEEP_ALIVE_MS } from "../../console-events.ts";
import { eventsOf } from "../event-stream.ts";
import { API } from "./api.ts";
import type { PageEvent } from "./events.ts";

/** A shorter loss of the server is not worth a banner. */
const BLINK_MS = 2000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
const FIRST_EVENT_LIMIT_MS = 15_000;
/** A connection that has died without closing, as after a laptop's sleep, misses its keep-alive. */
const SILENCE_LIMIT_MS = 1.5 * KEEP_ALIVE_MS;

/** Reads one stream to its end. */
async function readEvents(attempt: AbortController, onEvent: (event: ConsoleEvent) => void): Promise<void> {
  let silence = setTimeout(() => attempt.abort(), FIRST_EVENT_LIMIT_MS);
  try {
    const response = await fetch(`${API}events`, { signal: attempt.signal, cache: "no-store" });
    if (response.status === 401) onEvent({ type: "signed_out" });
    if (!response.ok) return;
    const onChunk = (): void => {
      clearTimeout(silence);
      silence = setTimeout(() => attempt.abort(), SILENCE_LIMIT_MS);
    };
    for await (const event of eventsOf<ConsoleEvent>(response, onChunk)) onEvent(event);
  } finally {
    clearTimeout(silence);
    attempt.abort();
  }
}

/** Keeps a stream open until the function that it returns is called. It goes on after a 401, since another tab may sign in. */
export function stayConnected(onEvent: (event: PageEvent) => void): () => void {
  const stopped = new AbortController();
  let attempt = new AbortController();
  let retryMs = FIRST_RETRY_MS;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let blink: ReturnType<typeof setTimeout> | undefined;
  let isSignedOut = false;

  async function connect(): Promise<void> {
    clearTimeout(retry);
    attempt.abort();
    const mine = new AbortController();
    attempt = mine;
    let wasRefused = false;
    await readEvents(mine, (event) => {
      clearTimeout(blink);
      blink = undefined;
      wasRefused = event.type === "signed_out";
      if (!wasRefused) retryMs = FIRST_RETRY_MS;
      if (!(wasRefused && isSignedOut)) onEvent(event);
      isSignedOut = wasRefused;
    }).catch(() => {});
    if (stopped.signal.aborted || attempt !== mine) return;

    if (!wasRefused) blink ??= setTimeout(sayOffline, BLINK_MS);
    retry = setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }

  function sayOffline(): void {
    isSignedOut = false;
    onEvent({ type: "offline" });
  }

  // A stream may look open for long after its network has gone.
  for (const change of ["online", "offline"]) addEventListener(change, connect, { signal: stopped.signal });
  void connect();
  return () => {
    stopped.abort();
    attempt.abort();
    clearTimeout(retry);
    clearTimeout(blink);
  };
}
