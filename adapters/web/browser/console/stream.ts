import { stayConnected } from "./connection.ts";
import { announce, type PageEvent } from "./events.ts";

// Over HTTP/1.1 a browser opens six connections to a host. With a stream for each tab, the seventh tab would hang.

const NAME = "deskhand-console-events";

function isInView(): boolean {
  return document.visibilityState === "visible";
}

/**
 * The tab that holds the lock reads the stream for all. A tab takes the lock when it is opened or comes into view,
 * since a hidden one may be frozen. Its new stream also tells it how things stand, and has the newest sign-in.
 */
function shareOneStream(stopped: AbortSignal): void {
  const tabs = new BroadcastChannel(NAME);
  tabs.onmessage = ({ data }: MessageEvent<PageEvent>) => announce(data);
  let turn = new AbortController();
  let isReading = false;

  function askForLock(steal: boolean): void {
    turn.abort();
    const mine = new AbortController();
    turn = mine;
    isReading = steal;
    const read = async (): Promise<void> => {
      if (mine.signal.aborted) return;
      isReading = true;
      const disconnect = stayConnected((event) => {
        tabs.postMessage(event);
        announce(event);
      });
      await new Promise((done) => mine.signal.addEventListener("abort", done));
      disconnect();
    };
    navigator.locks.request(NAME, steal ? { steal } : { signal: mine.signal }, read).catch((error) => {
      if (mine.signal.aborted) return;
      // Another tab has taken it. Any other error means that this browser will not lend locks.
      if (error.name === "AbortError") askForLock(false);
      else listenWhileInView(stopped);
    });
  }

  askForLock(true);
  document.addEventListener("visibilitychange", () => isInView() && !isReading && askForLock(true), {
    signal: stopped,
  });
  stopped.addEventListener("abort", () => {
    turn.abort();
    tabs.onmessage = null;
    tabs.close();
  });
}

/** A page that came over plain http has no Web Locks. A hidden tab then catches up when it is shown. */
function listenWhileInView(stopped: AbortSignal): void {
  let disconnect: (() => void) | undefined;
  function follow(): void {
    disconnect?.();
    disconnect = isInView() && !stopped.aborted ? stayConnected(announce) : undefined;
  }
  follow();
  document.addEventListener("visibilitychange", follow, { signal: stopped });
  stopped.addEventListener("abort", follow);
}

/** Announces the server's events to this page, until the function that it returns is called. */
export function listenToServer(): () => void {
  const stopping = new AbortController();
  if ("locks" in navigator) shareOneStream(stopping.signal);
  else listenWhileInView(stopping.signal);
  return () => stopping.abort();
}
