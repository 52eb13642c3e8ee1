import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DemoSetUp } from "../page-types.ts";
import { Chat } from "./chat.tsx";
import { randomHex, useLoaded } from "./server.ts";

/** A guest is whoever holds this secret. Where storage is blocked, it lasts until the page is left. */
function guestCredential(): string {
  const fresh = `guest.${randomHex()}`;
  try {
    localStorage.deskhandGuest ??= fresh;
    return localStorage.deskhandGuest;
  } catch {
    return fresh;
  }
}

export function Demo(): VNode {
  const { value: demo, problem } = useLoaded<DemoSetUp>("/demo/api");
  const [chosen, setChosen] = useState<string>();
  const person = demo?.people.find(({ as }) => as === chosen) ?? demo?.people[0];
  if (!demo || !person) return <p class="empty">{problem}</p>;
  const credential = person.as === "guest" ? guestCredential() : `demo.${person.as}`;
  return (
    <>
      <header>
        <h1>Deskhand</h1>
        <p class="quiet grows">
          Sample data.{" "}
          {demo.model
            ? `The model is ${demo.model}.`
            : "No model is in use: a local classifier routes, and help pages are quoted."}
        </p>
        <a href="/console">Open the console</a>
      </header>
      <main class="halves">
        <section class="pane" aria-label="Chat">
          <div class="pane-head">
            <h2>Chat</h2>
            <label>
              You are{" "}
              <select value={person.as} onChange={(event) => setChosen(event.currentTarget.value)}>
                {demo.people.map(({ as, label }) => (
                  <option key={as} value={as}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
          </div>
          <Chat key={credential} credential={credential} examples={person.examples} />
        </section>
        <section class="pane" aria-label="Triage">
          <div class="pane-head">
            <h2>Triage</h2>
            <span class="quiet">What the leads see</span>
          </div>
        </section>
      </main>
    </>
  );
}
