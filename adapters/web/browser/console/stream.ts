import { load } from "./api.ts";
import { stayConnected } from "./connection.ts";
import { announce, type PageEvent } from "./events.ts";
import { StreamState } from "./stream-state.ts";

// Over HTTP/1.1 a browser opens six connections to a host. With a stream for each tab, the seventh tab would hang.

/** A tab in view asks this often whether the tab that reads is awake. It asks the server nothing. */
const ASK_EVERY_MS = 5000;
const ANSWER_LIMIT_MS = 2000;

type Message =
  { kind: "event"; event: PageEvent } | { kind: "ask" } | { kind: "answer"; events: PageEvent[] };

function isInView(): boolean {
  return document.visibilityState === "visible";
}

/** A stream may have been opened under an older sign-in than the browser has now, so the end of one is checked. A 401 announces itself. */
function hear(event: PageEvent): void {
  if (event.type === "signed_out") load("me").catch(() => {});
  else announce(event);
}

/** The tab that holds the lock reads the stream for all. It loses the lock if it does not answer, as when it is frozen. */
function shareOneStream(name: string, stopped: AbortSignal): void {
  const tabs = new BroadcastChannel(name);
  const tell = (message: Message): void => tabs.postMessage(message);
  let turn = new AbortController();
  /** Set while this tab reads. */
  let state: StreamState | null = null;
  let isNew = true;
  let silence: ReturnType<typeof setTimeout> | undefined;

  function stopWaiting(): void {
    clearTimeout(silence);
    silence = undefined;
  }

  async function read(until: AbortSignal): Promise<void> {
    if (until.aborted) return;
    stopWaiting();
    isNew = false;
    state = new StreamState();
    // For tabs that asked while nobody was reading.
    tell({ kind: "answer", events: [] });
    const disconnect = stayConnected((event) => {
      state?.note(event);
      tell({ kind: "event", event });
      hear(event);
    });
    await new Promise((done) => until.addEventListener("abort", done));
    disconnect();
  }

  function askForLock({ steal }: { steal: boolean }): void {
    turn.abort();
    turn = new AbortController();
    state = null;
    const { signal } = turn;
    navigator.locks
      .request(name, steal ? { steal } : { signal }, () => read(signal))
      .catch((error) => {
        if (signal.aborted) return;
        // Another tab has taken it. Any other error means that this browser will not lend locks.
        if (error.name === "AbortError") return askForLock({ steal: false });
        leave();
        listenWhileInView(stopped);
      });
  }

  function askReader(): void {
    if (state || !(isNew || isInView())) return;
    tell({ kind: "ask" });
    silence ??= setTimeout(() => askForLock({ steal: true }), ANSWER_LIMIT_MS);
  }

  tabs.onmessage = ({ data }: MessageEvent<Message>) => {
    if (data.kind === "event") hear(data.event);
    if (data.kind === "ask" && state) tell({ kind: "answer", events: state.events() });
    if (data.kind === "answer") {
      stopWaiting();
      if (isNew) for (const event of data.events) hear(event);
      isNew = false;
    }
  };

  function leave(): void {
    turn.abort();
    stopWaiting();
    clearInterval(asking);
    document.removeEventListener("visibilitychange", askReader);
    stopped.removeEventListener("abort", signOut);
    tabs.close();
  }

  /** A stream under an older sign-in would never say that this one has ended. */
  function signOut(): void {
    tell({ kind: "event", event: { type: "signed_out" } });
    leave();
  }

  const asking = setInterval(askReader, ASK_EVERY_MS);
  document.addEventListener("visibilitychange", askReader);
  stopped.addEventListener("abort", signOut);
  askForLock({ steal: false });
  askReader();
}

/** A page that came over plain http has no Web Locks. A hidden tab then catches up when it is shown. */
function listenWhileInView(stopped: AbortSignal): void {
  let disconnect: (() => void) | undefined;
  function follow(): void {
    disconnect?.();
    disconnect = isInView() && !stopped.aborted ? stayConnected(hear) : undefined;
  }
  follow();
  document.addEventListener("visibilitychange", follow, { signal: stopped });
  stopped.addEventListener("abort", follow);
}

/** Announces the server's events to this page, until the function that it returns is called at the session's end. */
export function listenToServer(personId: string): () => void {
  const stopping = new AbortController();
  // A stream is one person's, since it tells them what was done to their tickets.
  if ("locks" in navigator) shareOneStream(`deskhand-events ${personId}`, stopping.signal);
  else listenWhileInView(stopping.signal);
  return () => stopping.abort();
}
