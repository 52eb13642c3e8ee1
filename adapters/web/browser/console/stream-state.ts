import { ANSWERING_MS } from "../../console-events.ts";
import type { PageEvent } from "./events.ts";

/** What a stream has said that is still true, for a tab that was not there to hear it. */
export class StreamState {
  private connection: PageEvent | undefined;
  private readonly answering = new Map<string, { event: PageEvent; until: number }>();

  note(event: PageEvent): void {
    if (["ready", "offline", "interrupted"].includes(event.type)) this.connection = event;
    if (event.type !== "answering") return;
    const key = `${event.ticketId} ${event.person.id}`;
    if (event.isAnswering) this.answering.set(key, { event, until: Date.now() + ANSWERING_MS });
    else this.answering.delete(key);
  }

  events(): PageEvent[] {
    for (const [key, { until }] of this.answering) if (until < Date.now()) this.answering.delete(key);
    const answering = [...this.answering.values()].map(({ event }) => event);
    return this.connection ? [this.connection, ...answering] : answering;
  }
}
