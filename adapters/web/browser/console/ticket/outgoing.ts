import { useEffect } from "preact/hooks";
import type { ActionRequest, ActionResult } from "../../../inbox-types.ts";
import { keep, readKept, useKept } from "../../kept.ts";
import { Refused, randomHex } from "../../server.ts";
import { send } from "../api.ts";
import { announce, useEvents } from "../events.ts";
import { useMe } from "../me.ts";
import type { Draft, Mode } from "./drafts.ts";

// Replies and notes that the server has yet to take. Each is stored before it is sent, and keeps its key until the server answers.

export interface Outgoing extends Draft {
  key: string;
  ticketId: number;
  version: string;
  mode: Mode;
  /** `waiting` goes by itself when the server is back. `refused` waits for its writer. */
  state: "sending" | "waiting" | "refused";
  problem?: string | undefined;
}

const RESEND_MS = 10_000;

let sending: Promise<void> = Promise.resolve();
/** A round of sending waits for the one that is under way. */
let isQueued = false;

/** Resolves when all that this tab is sending has been tried. */
export function allSent(): Promise<void> {
  return sending;
}

function stored(name: string): Outgoing[] {
  return readKept(name) ?? [];
}

/** Null removes it. */
function change(name: string, key: string, changes: Partial<Outgoing> | null): void {
  const changed = stored(name).flatMap((one) => {
    if (one.key !== key) return one;
    return changes ? { ...one, ...changes } : [];
  });
  keep(name, changed.length > 0 ? changed : undefined);
}

function requestFor({ key, ticketId, version, mode, text, files, to = "" }: Outgoing): ActionRequest {
  const words = { text, files: files.map(({ id }) => id) };
  return {
    key,
    tickets: [{ id: ticketId, version }],
    action: mode === "reply" ? { name: "reply", to, ...words } : { name: "note", ...words },
  };
}

/** What is to be kept of it afterwards. */
async function attempt(message: Outgoing): Promise<Partial<Outgoing> | null> {
  try {
    const [result] = await send<[ActionResult]>("inbox/actions", requestFor(message));
    announce({ type: "changed", topic: "tickets", ids: [String(message.ticketId)] });
    return result.status === "done"
      ? null
      : { state: "refused", problem: result.text, version: result.version };
  } catch (error) {
    const isFinal = error instanceof Refused && error.status !== 401;
    return isFinal ? { state: "refused", problem: error.message } : { state: "waiting" };
  }
}

/** In the order in which they were written. None overtakes an earlier one on its ticket. */
async function sendAll(name: string): Promise<void> {
  const heldUp = new Set<number>();
  for (const { key, ticketId } of stored(name)) {
    const message = stored(name).find((one) => one.key === key);
    if (!message || message.state === "refused") continue;
    const outcome: Partial<Outgoing> | null = heldUp.has(ticketId)
      ? { state: "waiting" }
      : await attempt(message);
    if (outcome?.state === "waiting") heldUp.add(ticketId);
    change(name, key, outcome);
  }
}

export interface OutgoingMessages {
  all: Outgoing[];
  of(ticketId: number): Outgoing[];
  add(message: Omit<Outgoing, "key" | "state">): void;
  /** Sends what waits. */
  flush(): void;
  /** For one that was refused, now that its writer has read why. */
  sendAgain(message: Outgoing): void;
  remove(message: Outgoing): void;
}

export function useOutgoing(): OutgoingMessages {
  const name = `outgoing of ${useMe().id}`;
  const [all = []] = useKept<Outgoing[]>(name);
  function flush(): void {
    if (isQueued) return;
    isQueued = true;
    sending = sending.then(() => {
      isQueued = false;
      return sendAll(name);
    });
  }
  return {
    all,
    of: (ticketId) => stored(name).filter((one) => one.ticketId === ticketId),
    add(message) {
      keep(name, [...stored(name), { ...message, key: randomHex(), state: "sending" }]);
      flush();
    },
    flush,
    sendAgain({ key }) {
      change(name, key, { key: randomHex(), state: "sending", problem: undefined });
      flush();
    },
    remove: ({ key }) => change(name, key, null),
  };
}

/** Sends what waits, wherever in the console its writer has gone. */
export function useResending(): void {
  const { all, flush } = useOutgoing();
  // Also one that is being sent, since the tab that was sending it may have been closed.
  const isAnyWaiting = all.some(({ state }) => state !== "refused");
  useEvents(({ type }) => type === "ready" && flush());
  useEffect(() => {
    if (!isAnyWaiting) return;
    const timer = setInterval(flush, RESEND_MS);
    return () => clearInterval(timer);
  }, [isAnyWaiting]);
}
