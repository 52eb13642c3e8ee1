import { Bot, CheckCheck, CircleAlert, Clock, Lock } from "lucide-preact";
import type { VNode } from "preact";
import type { Delivery, TimelineEntry } from "../../../inbox-types.ts";
import { MadeFile, Part, Trace } from "../../parts.tsx";
import { Avatar } from "../../ui/blocks.tsx";
import { Files } from "../../ui/files.tsx";
import { Time } from "../../ui/time.tsx";
import { SaveEntry } from "../answers/answer-dialog.tsx";
import { useCommand } from "../api.ts";

function Retry({ ids }: { ids: string[] }): VNode {
  const { run, isBusy, problem } = useCommand("failures");
  async function retry(): Promise<void> {
    for (const id of ids) await run({ id });
  }
  return (
    <>
      <button type="button" class="link" disabled={isBusy} onClick={retry}>
        Try again
      </button>
      {problem}
    </>
  );
}

function DeliveryLine({ to, state, problem, retryIds }: Delivery): VNode {
  if (state === "failed")
    return (
      <p class="delivery failed">
        <CircleAlert />
        <span>
          Not delivered to {to}. {problem} {retryIds.length > 0 && <Retry ids={retryIds} />}
        </span>
      </p>
    );
  return (
    <p class={`delivery ${state}`}>
      {state === "delivered" ? <CheckCheck /> : <Clock />}
      {state === "delivered" ? `Delivered to ${to}` : `Sending to ${to}…`}
    </p>
  );
}

type Said = Exclude<TimelineEntry, { kind: "event" }>;

function Contents({ entry }: { entry: Said }): VNode {
  const words = entry.body.map((part, index) => <Part key={index} part={part} onPress={undefined} />);
  if (entry.kind !== "bot")
    return (
      <>
        {words}
        <Files files={entry.files} />
      </>
    );
  return (
    <>
      {entry.file ? <MadeFile {...entry.file} /> : words}
      {entry.trace && entry.trace.length > 0 && <Trace steps={entry.trace} />}
    </>
  );
}

export function Entry({ entry }: { entry: TimelineEntry }): VNode {
  if (entry.kind === "event")
    return (
      <p class="event">
        {entry.text} {entry.until && <Time at={entry.until} />} · <Time at={entry.at} />
      </p>
    );
  const isBotsAnswer = entry.kind === "bot" && Boolean(entry.trace?.length);
  const isIncidentUpdate = entry.kind === "reply" && entry.isIncidentUpdate;
  const maySave = isBotsAnswer || (entry.kind === "reply" && !isIncidentUpdate);
  return (
    <article class={`said ${entry.kind}`}>
      {entry.kind === "bot" ? (
        <span class="avatar">
          <Bot />
        </span>
      ) : (
        <Avatar name={entry.author} isStaff={entry.kind !== "message"} />
      )}
      <div class="line byline">
        <b class="one-line">{entry.kind === "bot" ? "The bot" : entry.author}</b>
        <Time at={entry.at} />
        {entry.kind === "note" && (
          <span class="badge caution">
            {entry.isInternal && <Lock />}
            {entry.isInternal ? "Note for staff" : "Comment that the customer can look up"}
          </span>
        )}
        {isIncidentUpdate && <span class="badge accent">Incident update</span>}
      </div>
      <div class="words" dir="auto">
        <Contents entry={entry} />
      </div>
      {entry.kind === "reply" &&
        entry.deliveries.map((delivery, index) => <DeliveryLine key={index} {...delivery} />)}
      {maySave && <SaveEntry id={entry.id} isBots={isBotsAnswer} />}
    </article>
  );
}
