import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Content } from "../../../src/domain/message.ts";
import type { PageEntry } from "../page-types.ts";
import { Composer } from "./composer.tsx";
import { pause, post, Refused, randomHex, reasonFor, request } from "./server.ts";
import { Transcript } from "./transcript.tsx";

const RECONNECT_MS = 2000;

/** A guest is whoever holds this secret. Where storage is blocked, it lasts until the page is left. */
export function guestCredential(): string {
  const fresh = `guest.${randomHex()}`;
  try {
    localStorage.deskhandGuest ??= fresh;
    return localStorage.deskhandGuest;
  } catch {
    return fresh;
  }
}

/** `EventSource` cannot send a credential in a header, so the stream is read by hand. */
async function readEvents(options: RequestInit, onEntries: (entries: PageEntry[]) => void): Promise<void> {
  const reader = (await request("/chat/api/events", options)).body
    ?.pipeThrough(new TextDecoderStream())
    .getReader();
  let unread = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) onEntries(JSON.parse(event.slice("data: ".length)));
  }
}

export function Chat({ credential, examples = [] }: { credential: string; examples?: string[] }): VNode {
  const [entries, setEntries] = useState<PageEntry[]>([]);
  const [problem, setProblem] = useState("");
  const authorization = `Bearer ${credential}`;

  useEffect(() => {
    const leaving = new AbortController();
    async function listen(): Promise<void> {
      while (!leaving.signal.aborted) {
        try {
          await readEvents({ headers: { authorization }, signal: leaving.signal }, (latest) => {
            setEntries(latest);
            setProblem("");
          });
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
        <Transcript entries={entries} onPress={(press) => send({ text: "", press })} />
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
      <Composer label="Your message" action="Send" onSend={(text) => send({ text })} />
    </>
  );
}
