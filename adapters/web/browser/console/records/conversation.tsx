import { ExternalLink, MessagesSquare } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { ConversationEntry, ConversationPage } from "../../../record-types.ts";
import { Part, Trace } from "../../parts.tsx";
import { Avatar, Empty, Problem } from "../../ui/blocks.tsx";
import { Files } from "../../ui/files.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { SaveEntry } from "../answers/answer-dialog.tsx";
import { type Concerns, useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { NotLoaded } from "./not-loaded.tsx";
import { TicketRow } from "./rows.tsx";

/** A reader who is this near the end is kept there as more is said. */
const NEAR_END_PX = 80;
const ROLES = { asker: null, staff: "Staff", bot: "Bot" };

/** A card's link holds the key as it is, and a chat client may encode it. */
function decoded(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function Said({ entry }: { entry: ConversationEntry }): VNode {
  const { author, from, at, body, files, remark, hasFailed, trace } = entry;
  return (
    <article class="logged">
      <Avatar name={author} isStaff={from !== "asker"} />
      <div class="words">
        <header class="row">
          <b>
            <bdi>{author}</bdi>
          </b>
          {ROLES[from] && <span class="badge">{ROLES[from]}</span>}
          <span class="quiet small">
            <Time at={at} />
          </span>
        </header>
        {body.map((part, index) => (
          <Part key={index} part={part} onPress={undefined} />
        ))}
        <Files files={files} />
        {remark && <p class={hasFailed ? "notice alarm" : "quiet small"}>{remark}</p>}
        {trace && <Trace steps={trace} />}
        {(from === "staff" || Boolean(trace?.length)) && <SaveEntry id={entry.id} isBots={from === "bot"} />}
      </div>
    </article>
  );
}

function About({ conversation }: { conversation: ConversationPage }): VNode {
  const { where, url, account, startedAt, tickets } = conversation;
  return (
    <aside class="stack" aria-label="About this conversation">
      <dl class="card facts">
        <dt>Where</dt>
        <dd>
          {url ? (
            <a href={url} target="_blank" rel="noopener noreferrer">
              {where} <ExternalLink />
            </a>
          ) : (
            where
          )}
        </dd>
        <dt>Account</dt>
        <dd>{account ? <a href={`#customers/${account.id}`}>{account.name}</a> : "None"}</dd>
        <dt>Began</dt>
        <dd>
          <Time at={startedAt} />
        </dd>
      </dl>
      <section class="card" aria-label="Tickets">
        <h2>Tickets</h2>
        {tickets.total === 0 ? (
          <p class="quiet">No ticket was raised here.</p>
        ) : (
          <ul class="records">
            {tickets.rows.map((row) => (
              <TicketRow key={row.id} row={row} isInAccount />
            ))}
          </ul>
        )}
        {tickets.total > tickets.rows.length && (
          <a href={hrefOf("search", { q: conversation.id, in: "tickets" })}>
            Show all {tickets.total} tickets
          </a>
        )}
      </section>
    </aside>
  );
}

/** Its id and its tickets are known only once it has been loaded. */
function concernsOf(conversation: ConversationPage | undefined): Concerns {
  if (!conversation) return { conversations: true };
  return { conversations: [conversation.id], tickets: conversation.tickets.rows.map(({ id }) => id) };
}

export function Conversation({ name, query: { before } }: PageAddress): VNode {
  const path = `records/conversations${queryText({ name: decoded(name), before })}`;
  const { value, problem, reload } = useLive<ConversationPage>(path, concernsOf);
  // No notice is raised for a conversation in Slack or Teams that has no ticket.
  useEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);
  const log = useRef<HTMLElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (!value) isAtEnd.current = true;
    if (isAtEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [value]);

  if (!value)
    return <NotLoaded title="Conversation" icon={MessagesSquare} among="conversations" problem={problem} />;
  const here = `conversations/${name}`;
  return (
    <Frame title={value.startedBy} badges={<span class="badge">Conversation</span>}>
      <Problem text={problem} />
      <div class="conversation-page">
        <About conversation={value} />
        <section
          ref={log}
          class="card conversation-log"
          aria-label="Messages"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
          tabIndex={0}
          onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
            isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
          }}
        >
          {value.earlier && (
            <a class="button" href={hrefOf(here, { before: value.earlier })}>
              Earlier messages
            </a>
          )}
          {value.entries.length === 0 && <Empty icon={MessagesSquare} title="No messages are kept here" />}
          {value.entries.map((entry) => (
            <Said key={entry.id} entry={entry} />
          ))}
          {before && (
            <a class="button" href={hrefOf(here)}>
              Latest messages
            </a>
          )}
        </section>
      </div>
    </Frame>
  );
}
