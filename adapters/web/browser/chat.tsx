import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Content } from "../../../src/domain/message.ts";
import type { PageEntry } from "../page-types.ts";
import { Composer } from "./composer.tsx";
import { pause, post, Refused, randomHex, reasonFor, request } from "./server.ts";
import { Transcript } from "./transcript.tsx";

const RECONNECT_MS = 2000;
const GLANCE_MS = 30_000;

/** `EventSource` cannot send a credential in a header, so the stream is read by hand. */
async function* readEvents(options: RequestInit): AsyncGenerator<PageEntry[]> {
  const reader = (await request("/chat/api/events", options)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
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
  const [entries, setEntries] = useState<PageEntry[]>([]);
  const [problem, setProblem] = useState("");
  const authorization = `Bearer ${credential}`;

  useEffect(() => {
    const leaving = new AbortController();
    async function listen(): Promise<void> {
      while (!leaving.signal.aborted) {
        try {
          for await (const latest of readEvents({ headers: { authorization }, signal: leaving.signal })) {
            setEntries(latest);
            setProblem("");
            onEntries?.(latest);
            if (!isLive) break;
          }
          if (!isLive) await pause(GLANCE_MS);
        } catch (error) {
          setProblem(reasonFor(error));
          if (error instanceof Refused && error.status !== 429) return;
          await pause(RECONNECT_MS);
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
        <Transcript key={isShown} entries={entries} onPress={(press) => send({ text: "", press })} />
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
