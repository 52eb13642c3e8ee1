import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Press } from "../../../../src/domain/message.ts";
import type { Upload } from "../../page-types.ts";
import { useRedraw } from "../redraw.ts";
import { Refused, randomHex, request } from "../server.ts";
import { type Trouble, troubleOf } from "./problems.ts";
import type { Shelf } from "./shelf.ts";
import { UNSENT } from "./site.ts";

const ANSWER_WITHIN_MS = 15_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 30_000;
/** These are about the message itself, so it would be refused again. */
const FINAL_STATUSES = [400, 403, 409, 413];

export interface Draft {
  /** For a press, the button's label. */
  text: string;
  uploads: Upload[];
  press?: Press;
}

/** A message that is not in the conversation yet. */
export interface Unsent extends Draft {
  /** The same for every try, so that the server stores it once. */
  id: string;
  at: string;
  state: "waiting" | "sending" | "sent";
  /** Why it has not gone. */
  problem?: Trouble | undefined;
  /** It is tried again only by hand, and holds up no other. */
  isRefused?: boolean;
}

function byTime(a: Unsent, b: Unsent): number {
  return a.at.localeCompare(b.at) || a.id.localeCompare(b.id);
}

/** Sends one visitor's messages in order, those of their other tabs too, and keeps each until the server has it. */
export class Outgoing {
  messages: Unsent[];
  private credential = "";
  private readonly shelf: Shelf;
  private readonly onChange: () => void;
  private isBusy = false;
  private isStopped = false;
  private retryMs = FIRST_RETRY_MS;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(shelf: Shelf, onChange: () => void) {
    this.shelf = shelf;
    this.onChange = onChange;
    this.messages = Object.entries(shelf.kept)
      .flatMap(([name, value]) => (name.startsWith(UNSENT) && value ? [value as Unsent] : []))
      .sort(byTime);
    shelf.onChanged = (name, value) => {
      if (value) this.adopt(value as Unsent);
      // Another tab has sent it, or taken it back.
      else this.drop(this.messages.filter(({ id, state }) => UNSENT + id === name && state !== "sent"));
    };
  }

  signIn(credential: string): void {
    this.credential = credential;
    void this.send();
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  add(draft: Draft): void {
    // Later than the last one whatever the clock does, since the time is also their order.
    const time = Math.max(Date.now(), Date.parse(this.messages.at(-1)?.at ?? "") + 1 || 0);
    const message: Unsent = { ...draft, id: randomHex(), at: new Date(time).toISOString(), state: "waiting" };
    this.shelf.keep(UNSENT + message.id, message);
    this.messages = [...this.messages, message];
    this.onChange();
    void this.send();
  }

  retry(message: Unsent): void {
    this.amend(message, { isRefused: false, problem: undefined });
    void this.send();
  }

  /** For those that are taken back, or are in the conversation now. */
  drop(gone: Pick<Unsent, "id">[]): void {
    const left = this.messages.filter(({ id }) => !gone.some((one) => one.id === id));
    if (left.length === this.messages.length) return;
    for (const one of this.messages) if (!left.includes(one)) this.shelf.keep(UNSENT + one.id, undefined);
    this.messages = left;
    this.onChange();
  }

  /** Sends what waits, unless that is under way. */
  async send(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    clearTimeout(this.timer);
    let goesOn = true;
    while (goesOn && !this.isStopped) {
      const [next] = this.waiting();
      goesOn = next !== undefined && (await this.attempt(next));
    }
    this.isBusy = false;
  }

  /** What holds up those that will go by themselves. */
  trouble(): Trouble | undefined {
    return this.messages.find(({ problem, isRefused }) => problem && !isRefused)?.problem;
  }

  /** Its own tab gets the first try, but may be closed at any moment. */
  private adopt(message: Unsent): void {
    if (this.messages.some(({ id }) => id === message.id)) return;
    this.messages = [...this.messages, { ...message, problem: this.trouble() }].sort(byTime);
    this.onChange();
    this.sendAfter(FIRST_RETRY_MS);
  }

  private sendAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), ms);
  }

  private waiting(): Unsent[] {
    return this.messages.filter(({ state, isRefused }) => state === "waiting" && !isRefused);
  }

  private amend({ id }: Unsent, change: Partial<Unsent>): void {
    this.messages = this.messages.map((one) => (one.id === id ? { ...one, ...change } : one));
    this.onChange();
  }

  /** False when those behind it must wait. */
  private async attempt(message: Unsent): Promise<boolean> {
    const { id, text, press, uploads } = message;
    const { credential } = this;
    this.amend(message, { state: "sending" });
    try {
      await request("/chat/api/messages", {
        method: "POST",
        headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
        body: JSON.stringify({ id, text: press ? "" : text, press, files: uploads.map((one) => one.id) }),
        signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
      });
    } catch (error) {
      const isRefused = error instanceof Refused && FINAL_STATUSES.includes(error.status);
      const problem = troubleOf(error);
      this.amend(message, { state: "waiting", problem, isRefused });
      if (isRefused || credential !== this.credential) return true;
      for (const behind of this.waiting()) this.amend(behind, { problem });
      if (!problem.isFinal) this.retryLater();
      return false;
    }
    this.retryMs = FIRST_RETRY_MS;
    this.shelf.keep(UNSENT + id, undefined);
    this.amend(message, { state: "sent", problem: undefined });
    return true;
  }

  private retryLater(): void {
    this.sendAfter(this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
  }
}

export function useOutgoing(shelf: Shelf, credential: string): Outgoing {
  const redraw = useRedraw();
  const [outgoing] = useState(() => new Outgoing(shelf, redraw));
  useLayoutEffect(() => outgoing.signIn(credential), [credential]);
  useEffect(() => {
    const send = (): void => void outgoing.send();
    addEventListener("online", send);
    return () => removeEventListener("online", send);
  }, []);
  useLayoutEffect(() => () => outgoing.stop(), []);
  return outgoing;
}
