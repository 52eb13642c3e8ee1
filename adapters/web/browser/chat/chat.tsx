import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Content } from "../../../src/domain/message.ts";
import type { ChatEvent, PageEntry, PagePart } from "../page-types.ts";
import { Composer } from "./composer.tsx";
import { pause, post, Refused, randomHex, reasonFor, request } from "./server.ts";
import { Transcript } from "./transcript.tsx";

const RECONNECT_MS = 2000;
/** Tabs past the limit must not use up the requests that the others need. */
const AFTER_REFUSAL_MS = 15_000;
const GLANCE_MS = 30_000;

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

interface Conversation {
  entries: PageEntry[];
  writing?: PagePart | undefined;
}

/** The conversation, each time that it changes. The server sends only the entries that `held` lacks. */
async function* readConversation(
  held: Map<string, PageEntry>,
  options: RequestInit,
): AsyncGenerator<Conversation> {
  for await (const event of readEvents(`/chat/api/events?have=${[...held.keys()].join()}`, options)) {
    if ("entry" in event) {
      held.set(event.entry.id, event.entry);
      continue;
    }
    for (const id of held.keys()) if (!event.ids.includes(id)) held.delete(id);
    const entries = event.ids
      .flatMap((id) => held.get(id) ?? [])
      .map((entry) => ({ ...entry, isPending: event.pending.includes(entry.id) }));
    yield { entries, writing: event.writing };
  }
}

interface Props {
  credential: string;
  examples?: string[];
  /** If not, it only glances at the conversation now and then, which costs the server far less. */
  isLive?: boolean;
  /** Turns true when a frame opens, and the chat then takes the focus. */
  isShown?: boolean;
  onEntries?(entries: PageEntry[]): void;
}

export function Chat({ credential, examples = [], isLive = true, isShown, onEntries }: Props): VNode {
  const [{ entries, writing }, setConversation] = useState<Conversation>({ entries: [] });
  const [problem, setProblem] = useState("");
  const authorization = `Bearer ${credential}`;

  useEffect(() => {
    const leaving = new AbortController();
    const held = new Map<string, PageEntry>();
    async function listen(): Promise<void> {
      while (!leaving.signal.aborted) {
        try {
          for await (const latest of readConversation(held, {
            headers: { authorization },
            signal: leaving.signal,
          })) {
            setConversation(latest);
            setProblem("");
            onEntries?.(latest.entries);
            if (!isLive) break;
          }
          if (!isLive) await pause(GLANCE_MS);
        } catch (error) {
          setProblem(reasonFor(error));
          if (error instanceof Refused && error.status !== 429) return;
          await pause(error instanceof Refused ? AFTER_REFUSAL_MS : RECONNECT_MS);
        }
      }
    }
    void listen();
    return () => leaving.abort();
  }, [authorization]);

  function send(content: Content): Promise<boolean> {
    return post("/chat/api/messages", { id: randomHex(), ...content }, { authorization }).then(
      () => true,
      (error) => {
        setProblem(`That was not sent. ${reasonFor(error)}`);
        return false;
      },
    );
  }

  return (
    <>
      {entries.length > 0 ? (
        <Transcript
          key={isShown}
          entries={entries}
          writing={writing}
          onPress={(press) => send({ text: "", press })}
        />
      ) : (
        <p class="empty">Ask a question, or ask for a person.</p>
      )}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      {examples.length > 0 && (
        <div class="row examples">
          {examples.map((text) => (
            <button key={text} type="button" onClick={() => send({ text })}>
              {text}
            </button>
          ))}
        </div>
      )}
      <Composer label="Your message" action="Send" takesFocus={isShown} onSend={(text) => send({ text })} />
    </>
  );
}
