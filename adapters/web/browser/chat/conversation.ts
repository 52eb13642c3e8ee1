import { useEffect, useState } from "preact/hooks";
import type { ChatEntry, ChatEvent, ChatState } from "../../chat-types.ts";
import { Refused, request } from "../server.ts";
import { causeOf, isSignedOut } from "./problems.ts";

const RECONNECT_MS = 2000;
/** Tabs past the limit must not use up the requests that the others need. */
const AFTER_REFUSAL_MS = 15_000;
const GLANCE_MS = 30_000;
/** The server ends a stream sooner, so one that lasts this long has been cut without a word. */
const STALLED_MS = 60_000;

export interface Conversation extends ChatState {
  entries: ChatEntry[];
}

/** `EventSource` cannot send a credential in a header, so the stream is read by hand. */
async function* readEvents(path: string, options: RequestInit): AsyncGenerator<ChatEvent> {
  const reader = (await request(path, options)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  try {
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      const events = (unread + chunk.value).split("\n\n");
      unread = events.pop() ?? "";
      for (const event of events) yield JSON.parse(event.slice("data: ".length));
    }
  } finally {
    await reader?.cancel();
  }
}

/** The conversation, each time that it changes. The server sends only the entries that `held` lacks. */
async function* readConversation(
  held: Map<string, ChatEntry>,
  options: RequestInit,
): AsyncGenerator<Conversation> {
  for await (const event of readEvents(`/chat/api/events?have=${[...held.keys()].join()}`, options)) {
    if ("entry" in event) {
      held.set(event.entry.id, event.entry);
      continue;
    }
    for (const id of held.keys()) if (!event.ids.includes(id)) held.delete(id);
    yield { ...event, entries: event.ids.flatMap((id) => held.get(id) ?? []) };
  }
}

/** It ends early when the browser is back online. */
function pauseUnlessOnline(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    function end(): void {
      clearTimeout(timer);
      removeEventListener("online", end);
      resolve();
    }
    addEventListener("online", end);
  });
}

export interface Followed {
  /** Undefined until it has first been read. */
  conversation: Conversation | undefined;
  problem: { text: string; isFinal: boolean } | undefined;
}

/** If it is not live, it only glances at the conversation now and then, which costs the server far less. */
export function useConversation(credential: string, isLive: boolean): Followed {
  const [followed, setFollowed] = useState<Followed>({ conversation: undefined, problem: undefined });
  const [held] = useState(() => new Map<string, ChatEntry>());
  useEffect(() => {
    const leaving = new AbortController();
    const headers = { authorization: `Bearer ${credential}` };
    async function listen(): Promise<void> {
      while (!leaving.signal.aborted) {
        try {
          const signal = AbortSignal.any([leaving.signal, AbortSignal.timeout(STALLED_MS)]);
          for await (const conversation of readConversation(held, { headers, signal })) {
            setFollowed({ conversation, problem: undefined });
            if (!isLive) break;
          }
          if (!isLive) await pauseUnlessOnline(GLANCE_MS);
        } catch (error) {
          if (leaving.signal.aborted) return;
          const problem = { text: causeOf(error), isFinal: isSignedOut(error) };
          setFollowed((last) => ({ ...last, problem }));
          if (problem.isFinal) return;
          const afterFailureMs = error instanceof Refused ? AFTER_REFUSAL_MS : RECONNECT_MS;
          await pauseUnlessOnline(isLive ? afterFailureMs : GLANCE_MS);
        }
      }
    }
    void listen();
    return () => leaving.abort();
  }, [credential, isLive]);
  return followed;
}
