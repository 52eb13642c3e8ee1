import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DemoSetUp } from "../page-types.ts";
import { Chat } from "./chat/chat.tsx";
import { Console } from "./console/console.tsx";
import { useKept } from "./kept.ts";
import { randomHex, reasonFor, request } from "./server.ts";
import { readStored, store } from "./storage.ts";
import { Problem } from "./ui/blocks.tsx";
import "./demo.css";

const GUEST = "deskhandGuest";

/** A guest is whoever holds this secret. */
function guestCredential(): string {
  const credential = readStored(GUEST) ?? `guest.${randomHex()}`;
  store(GUEST, credential);
  return credential;
}

function DemoChat({ people }: DemoSetUp): VNode | null {
  const [chosen, choose] = useKept<string>("demo person");
  const [guest] = useState(guestCredential);
  const person = people.find(({ as }) => as === chosen) ?? people[0];
  if (!person) return null;
  const credential = person.as === "guest" ? guest : `demo.${person.as}`;
  return (
    <>
      <label class="line demo-person">
        <span class="quiet">You are</span>
        <select class="grows" value={person.as} onChange={(event) => choose(event.currentTarget.value)}>
          {people.map(({ as, label }) => (
            <option key={as} value={as}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <Chat key={credential} credential={credential} examples={person.examples} />
    </>
  );
}

/** A customer's chat beside the console. Where both do not fit, one is shown at a time. */
export function Demo(): VNode {
  const [{ demo, problem }, setLoaded] = useState<{ demo?: DemoSetUp; problem?: string }>({});
  const [side, setSide] = useState<"chat" | "desk">("desk");
  useEffect(() => {
    request("/demo/api")
      .then(async (response) => setLoaded({ demo: await response.json() }))
      .catch((error) => setLoaded({ problem: reasonFor(error) }));
  }, []);
  const switchTo = (name: typeof side, label: string): VNode => (
    <button
      type="button"
      class={side === name ? "primary" : ""}
      aria-pressed={side === name}
      onClick={() => setSide(name)}
    >
      {label}
    </button>
  );
  return (
    <>
      <section class="demo-bar" aria-label="About this demo">
        <b>Deskhand demo</b>
        <p class="quiet grows one-line">
          Sample data.{" "}
          {demo &&
            (demo.model ? `The model is ${demo.model}.` : "No model is in use, so help pages are quoted.")}
        </p>
        <div class="line sides">
          {switchTo("chat", "Chat")}
          {switchTo("desk", "Desk")}
        </div>
        <a href="/console">Open the console</a>
      </section>
      <div class={`demo shows-${side}`}>
        <section class="demo-chat" aria-label="Chat">
          <Problem text={problem} />
          {demo && <DemoChat {...demo} />}
        </section>
        <section class="demo-desk" aria-label="Desk">
          <Console />
        </section>
      </div>
    </>
  );
}
