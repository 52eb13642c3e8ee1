import { Check } from "lucide-preact";
import { type ComponentChildren, Fragment, type VNode } from "preact";
import type { Press } from "../../../../src/domain/message.ts";
import type { Answerer, ChatEntry } from "../../chat-types.ts";
import { Part } from "../parts.tsx";
import { useNow } from "../ui/time.tsx";
import type { Conversation } from "./conversation.ts";
import { Face } from "./header.tsx";
import { EntryBody, UnsentBody } from "./messages.tsx";
import type { Unsent } from "./outgoing.ts";

/** One writer's messages share a name and a time while each follows the last within this. */
const RUN_MS = 5 * 60_000;

/** An entry, or a message that will become one. */
type Line = { key: string; at: Date; by: Answerer | null; press: Press | null } & (
  | { entry: ChatEntry }
  | { unsent: Unsent }
);

/** Null for the visitor. */
function writerOf({ sender, staff }: ChatEntry): Answerer | null {
  if (sender) return null;
  if (!staff) return { is: "bot" };
  return staff.name ? { is: "person", name: staff.name } : { is: "team" };
}

function linesOf(entries: ChatEntry[], unsent: Unsent[]): Line[] {
  const waiting = unsent.filter(({ id }) => !entries.some(({ sentAs }) => sentAs === id));
  return [
    ...entries.map((entry) => ({
      key: entry.sentAs ?? entry.id,
      at: new Date(entry.at),
      by: writerOf(entry),
      press: entry.press,
      entry,
    })),
    ...waiting.map((one) => ({
      key: one.id,
      at: new Date(one.at),
      by: null,
      press: one.press ?? null,
      unsent: one,
    })),
  ];
}

function isSameDay(a: Date, b: Date | undefined): boolean {
  return a.toDateString() === b?.toDateString();
}

function areOneRun(first: Line | undefined, second: Line | undefined): boolean {
  if (!first || !second || JSON.stringify(first.by) !== JSON.stringify(second.by)) return false;
  return isSameDay(first.at, second.at) && second.at.getTime() - first.at.getTime() < RUN_MS;
}

function dayInWords(day: Date, now: Date): string {
  if (isSameDay(day, now)) return "Today";
  if (isSameDay(day, new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1))) return "Yesterday";
  const year = day.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return day.toLocaleDateString([], { weekday: "long", day: "numeric", month: "long", year });
}

interface MessageProps {
  by: Answerer | null;
  botName: string;
  startsRun?: boolean;
  isUnsent?: boolean;
  children: ComponentChildren;
}

function Message({ by, botName, startsRun = true, isUnsent, children }: MessageProps): VNode {
  const kinds = ["chat-message", by ? "theirs" : "own", startsRun && "starts", isUnsent && "unsent"];
  return (
    <article class={kinds.filter(Boolean).join(" ")}>
      {!by && <span class="unseen">You:</span>}
      {by && startsRun && (
        <>
          <Face of={by} />
          <p class="chat-name small">
            <b>{by.is === "person" ? by.name : by.is === "bot" ? botName : "Support team"}</b>
            {by.is === "bot" && <span class="badge">Bot</span>}
          </p>
        </>
      )}
      {children}
    </article>
  );
}

function Stamp({ line, isLastOwn }: { line: Line; isLastOwn: boolean }): VNode | null {
  if ("unsent" in line && line.unsent.state !== "sent")
    return line.unsent.problem ? null : <p class="chat-stamp">Sending…</p>;
  const { at } = line;
  return (
    <p class="chat-stamp">
      <time
        dateTime={at.toISOString()}
        title={at.toLocaleString([], { dateStyle: "full", timeStyle: "short" })}
      >
        {at.toLocaleTimeString([], { timeStyle: "short" })}
      </time>
      {isLastOwn && (
        <>
          <Check />
          <span>Sent</span>
        </>
      )}
    </p>
  );
}

interface Props {
  conversation: Conversation | undefined;
  unsent: Unsent[];
  greeting: string;
  headers: Record<string, string>;
  onPress(press: Press, label: string): void;
  onRetry(message: Unsent): void;
  onTakeBack(message: Unsent): void;
}

export function Transcript({ conversation, unsent, greeting, headers, onPress, ...onUnsent }: Props): VNode {
  const { entries = [], pending = [], botName = "", writing, answerer } = conversation ?? {};
  const now = useNow();
  const lines = linesOf(entries, unsent);
  const lastOwn = lines.findLast(({ by }) => !by);
  const isBotWorking = writing || (pending.length > 0 && answerer?.is !== "person");
  return (
    <div class="chat-lines">
      {conversation && (
        <Message by={{ is: "bot" }} botName={botName}>
          <div class="chat-bubble words" dir="auto">
            <p>{greeting}</p>
          </div>
        </Message>
      )}
      {lines.map((line, place) => (
        <Fragment key={line.key}>
          {!isSameDay(line.at, lines[place - 1]?.at) && <p class="chat-day">{dayInWords(line.at, now)}</p>}
          <Message
            by={line.by}
            botName={botName}
            startsRun={!areOneRun(lines[place - 1], line)}
            isUnsent={"unsent" in line && line.unsent.state !== "sent"}
          >
            {"entry" in line ? (
              <EntryBody
                entry={line.entry}
                headers={headers}
                pressed={lines.slice(place).flatMap(({ press }) => press ?? [])}
                onPress={onPress}
              />
            ) : (
              <UnsentBody message={line.unsent} {...onUnsent} />
            )}
            {!areOneRun(line, lines[place + 1]) && <Stamp line={line} isLastOwn={line === lastOwn} />}
          </Message>
        </Fragment>
      ))}
      {isBotWorking && (
        <Message by={{ is: "bot" }} botName={botName}>
          <span class="unseen">is writing</span>
          {/* A screen reader would read it again each time that it grows. It reads the whole answer when that comes. */}
          <div class="chat-bubble words" dir="auto" aria-hidden="true">
            {writing && <Part part={writing} onPress={undefined} />}
            <span class="chat-dots">
              <i />
              <i />
              <i />
            </span>
          </div>
        </Message>
      )}
    </div>
  );
}
