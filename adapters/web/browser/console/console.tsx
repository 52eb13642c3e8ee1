import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post, reasonFor, useLoaded } from "../server.ts";
import { Conversation } from "./conversation.tsx";
import { Channels, Failures, Listings, Search } from "./listings.tsx";
import { Queue } from "./queue.tsx";
import { TicketPage } from "./ticket-page.tsx";

const SIGN_IN = "#sign-in=";

const VIEWS: Record<string, () => VNode> = {
  Queue,
  Search,
  Reports: () => <Listings path={`reports?dark=${matchMedia("(prefers-color-scheme: dark)").matches}`} />,
  Unanswered: () => <Listings path="gaps" />,
  Failures,
  Channels,
  Health: () => <Listings path="health" everyMs={10_000} />,
};

const RECORDS: Record<string, (props: { id: string }) => VNode> = {
  conversations: Conversation,
  tickets: TicketPage,
  customers: ({ id }) => <Listings path={`customers/${encodeURIComponent(id)}`} />,
};

function SignedOut({ why }: { why: string }): VNode {
  return (
    <main class="empty">
      <h1>Deskhand</h1>
      <p role="alert">{why}</p>
      <p>
        For a new link, say “console” to the bot, or run <code>deskhand console</code>.
      </p>
    </main>
  );
}

function Desk({ hash }: { hash: string }): VNode | null {
  const { value: me, problem, reload } = useLoaded<{ name: string; canSignOut: boolean }>("/console/api/me");
  if (problem) return <SignedOut why={problem} />;
  if (!me) return null;
  const [name = "", id = ""] = hash.slice(1).split("/");
  const Detail = id && Object.hasOwn(RECORDS, name) ? RECORDS[name] : undefined;
  const current = Detail ? null : (Object.keys(VIEWS).find((view) => view.toLowerCase() === name) ?? "Queue");
  const View = current && VIEWS[current];
  return (
    <>
      <header>
        <h1>Deskhand</h1>
        <nav class="grows">
          {Object.keys(VIEWS).map((view) => (
            <a
              key={view}
              href={`#${view.toLowerCase()}`}
              aria-current={view === current ? "page" : undefined}
            >
              {view}
            </a>
          ))}
        </nav>
        <span class="quiet">{me.name}</span>
        {me.canSignOut && (
          <button type="button" onClick={() => post("/console/api/sign-out", {}).finally(reload)}>
            Sign out
          </button>
        )}
      </header>
      <main class="desk">{View ? <View /> : Detail && <Detail key={id} id={id} />}</main>
    </>
  );
}

export function Console(): VNode | null {
  const [hash, setHash] = useState(location.hash);
  const [refusal, setRefusal] = useState("");
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  useEffect(() => {
    if (!hash.startsWith(SIGN_IN)) return;
    history.replaceState(null, "", "/console");
    post("/console/api/sign-in", { secret: hash.slice(SIGN_IN.length) }).then(
      () => setHash(""),
      (error) => setRefusal(reasonFor(error)),
    );
  }, [hash]);
  if (!hash.startsWith(SIGN_IN)) return <Desk hash={hash} />;
  return refusal ? <SignedOut why={refusal} /> : null;
}
