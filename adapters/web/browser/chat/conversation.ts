import { useEffect, useState } from "preact/hooks";
import type { ChatEntry, ChatEvent, ChatState } from "../../chat-types.ts";
import { eventsOf } from "../event-stream.ts";
import { pauseUnlessOnline } from "../pause.ts";
import { Refused, request } from "../server.ts";
import { type Trouble, troubleOf } from "./problems.ts";

const RECONNECT_MS = 2000;
/** Tabs past the limit must not use up the requests that the others need. */
const AFTER_REFUSAL_MS = 15_000;
const GLANCE_MS = 30_000;
/** The server ends a stream sooner, so one that lasts this long has been cut without a word. */
const STALLED_MS = 60_000;

export interface Conversation extends ChatState {
  entries: ChatEntry[];
}

/** The conversation, each time that it changes. The server sends only the entries that `held` lacks. */
async function* readConversation(
  held: Map<string, ChatEntry>,
  options: RequestInit,
): AsyncGenerator<Conversation> {
  const response = await request(`/chat/api/events?have=${[...held.keys()].join()}`, options);
  for await (const event of eventsOf<ChatEvent>(response)) {
    if ("entry" in event) {
      held.set(event.entry.id, event.entry);
      continue;
    }
    for (const id of held.keys()) if (!event.ids.includes(id)) held.delete(id);
    yield { ...event, entries: event.ids.flatMap((id) => held.get(id) ?? []) };
  }
}

export interface Followed {
  /** Undefined until it has first been read. */
  conversation: Conversation | undefined;
  problem: Trouble | undefined;
}

/** If it is not live, it only glances at the conversation now and then, which costs the server far less. */
export function useConversation(credential: string, isLive: boolean): Followed {
  const [followed, setFollowed] = useState<Followed>({ conversation: undefined, problem: undefined });
  const [held] = useState(() => new Map<string, ChatEntry>());
  useEffect(() => {
    let hasLeft = false;
    let attempt = new AbortController();
    const headers = { authorization: `Bearer ${credential}` };
    async function listen(): Promise<void> {
      while (!hasLeft) {
        // Safari before 17.4 has no `AbortSignal.any` to join a time limit to this.
        const mine = new AbortController();
        attempt = mine;
        const stalled = setTimeout(() => mine.abort(), STALLED_MS);
        try {
          for await (const conversation of readConversation(held, { headers, signal: mine.signal })) {
            setFollowed({ conversation, problem: undefined });
            if (!isLive) break;
          }
          if (!isLive) await pauseUnlessOnline(GLANCE_MS);
        } catch (error) {
          if (hasLeft) return;
          const problem = troubleOf(error);
          setFollowed((last) => ({ ...last, problem }));
          if (problem.isFinal) return;
          const afterFailureMs = error instanceof Refused ? AFTER_REFUSAL_MS : RECONNECT_MS;
          await pauseUnlessOnline(isLive ? afterFailureMs : GLANCE_MS);
        } finally {
          clearTimeout(stalled);
        }
      }
    }
    void listen();
    return () => {
      hasLeft = true;
      attempt.abort();
    };
  }, [credential, isLive]);
  return followed;
}
