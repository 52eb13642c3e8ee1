import type { Request, Response } from "express";
import { type ConsoleEvent, KEEP_ALIVE_MS } from "../../../../adapters/web/console-events.ts";
import type { Changes } from "../../../domain/changes.ts";
import { errorText } from "../../../domain/text.ts";
import type { Log } from "../../../infra/log.ts";
import { SESSION_MS } from "../../../people/sign-ins.ts";
import { type SessionOptions, type SignedIn, signedInAs, stillStaff } from "../session.ts";
import type { Reader } from "./feed.ts";

/** A reader that falls this far behind is cut off. It connects again, and loads everything. */
const MOST_UNREAD_BYTES = 256_000;

export interface StreamOptions {
  changes: Changes;
  log: Log;
  /** Those of the policy in force. They are not to be kept. */
  session(): SessionOptions;
}

/** One response of server-sent events, which lasts for as long as its sign-in holds. */
export class ConsoleStream implements Reader {
  readonly personId: string;
  private readonly request: Request;
  private readonly response: Response;
  private readonly options: StreamOptions;
  private expiry: NodeJS.Timeout | undefined;

  constructor(request: Request, response: Response, { person }: SignedIn, options: StreamOptions) {
    this.personId = person.id;
    this.request = request;
    this.response = response;
    this.options = options;
    // With `close`, a server that is stopping need not wait for the connection to idle out.
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "x-accel-buffering": "no",
      connection: "close",
    });

    const unsubscribe = options.changes.subscribe("sessions", [person.id], () => this.checkSession());
    const keepingAlive = setInterval(() => {
      this.write(":\n\n");
      // A platform does not tell us when someone leaves a group.
      this.endUnless(async () => (await stillStaff(options.session(), person)) !== null);
    }, KEEP_ALIVE_MS);
    response.once("close", () => {
      unsubscribe();
      clearInterval(keepingAlive);
      clearTimeout(this.expiry);
    });
    // It may have ended since it was read, before anything here listened.
    this.checkSession();
  }

  send(event: ConsoleEvent): void {
    this.write(`data: ${JSON.stringify(event)}\n\n`);
  }

  end(): void {
    // An orderly end would wait for a reader that has stalled.
    if (this.response.writableNeedDrain) this.response.destroy();
    else this.response.end();
  }

  private get isOver(): boolean {
    return this.response.writableEnded || this.response.destroyed;
  }

  private write(text: string): void {
    if (this.isOver) return;
    this.response.write(text);
    if (this.response.writableLength > MOST_UNREAD_BYTES) this.response.destroy();
  }

  private checkSession(): void {
    this.endUnless(async () => {
      const now = await signedInAs(this.options.session(), this.request);
      clearTimeout(this.expiry);
      if (now?.person.id !== this.personId) return false;
      if (now.leftMs !== null && !this.isOver)
        this.expiry = setTimeout(() => this.checkSession(), Math.min(now.leftMs, SESSION_MS));
      return true;
    });
  }

  /** When it cannot be told, the stream ends with no word, and the page's next attempt asks again. */
  private endUnless(isSignedIn: () => Promise<boolean>): void {
    void isSignedIn().then(
      (holds) => {
        if (holds) return;
        this.send({ type: "signed_out" });
        this.end();
      },
      (error) => {
        this.options.log.warn({ error: errorText(error) }, "A console's sign-in could not be checked");
        this.end();
      },
    );
  }
}
