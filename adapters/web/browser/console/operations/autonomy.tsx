import { Bot } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TopicPage, TopicRow } from "../../../autonomy-types.ts";
import { Empty } from "../../ui/blocks.tsx";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { useCommand, useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { Pager } from "../pager.tsx";

interface Props {
  topic: TopicRow;
  reload(): void;
}

function changeOf({ isAutomatic }: TopicRow): string {
  return isAutomatic ? "Back to drafts" : "Let it answer by itself";
}

function ChangeDialog({ topic, reload, onClose }: Props & { onClose(): void }): VNode {
  const { name, figures, isAutomatic, reference } = topic;
  const command = useCommand("queue", reload);
  async function change(): Promise<void> {
    if (await command.run({ id: reference, action: isAutomatic ? "withdraw_topic" : "grant_topic" }))
      onClose();
  }
  return (
    <Dialog title={name} onClose={onClose}>
      <DialogForm
        yes={changeOf(topic)}
        problem={command.problem}
        isBusy={command.isBusy}
        startsOnCancel
        onSubmit={change}
        onCancel={onClose}
      >
        <p>{figures}</p>
        <p>
          {isAutomatic
            ? "Its answers will wait for staff again, and it must earn a new record before it is proposed."
            : "Its answers will go straight to customers, also in draft mode."}
        </p>
      </DialogForm>
    </Dialog>
  );
}

function Standing({ isAutomatic, question }: TopicRow): VNode {
  if (!question)
    return isAutomatic ? (
      <span class="badge accent">Answers by itself</span>
    ) : (
      <span class="badge">Drafts</span>
    );
  return (
    <a class="badge caution" href={hrefOf("inbox/decisions", { open: question.key })}>
      {question.kind === "proposal" ? "Proposed" : "Withdrawn"}: waits for a lead
    </a>
  );
}

function Topic({ topic, reload }: Props): VNode {
  const { id, name, figures, totals } = topic;
  const isLead = useMe().role === "lead";
  // The dialog keeps the topic as it was, so that a colleague's decision cannot turn its button round.
  const [asked, ask] = useState<TopicRow | null>(null);
  return (
    <li>
      <div class="grows">
        <div class="row">
          <b>{name}</b>
          <Standing {...topic} />
        </div>
        <p>{figures}</p>
        <p class="quiet small">
          Topic {id} · In all: {totals.unchanged.toLocaleString()} unchanged, {totals.edited.toLocaleString()}{" "}
          edited, {totals.discarded.toLocaleString()} discarded, {totals.automatic.toLocaleString()} by itself
        </p>
      </div>
      {isLead && (
        <button type="button" aria-label={`${changeOf(topic)}: ${name}`} onClick={() => ask(topic)}>
          {changeOf(topic)}
        </button>
      )}
      {asked && <ChangeDialog topic={asked} reload={reload} onClose={() => ask(null)} />}
    </li>
  );
}

export function Autonomy({ query }: PageAddress): VNode {
  const topics = useLive<TopicPage>(`autonomy${queryText({ page: query.page })}`, { decisions: true });
  const value = useLastLoaded(topics.value);
  const isLead = useMe().role === "lead";
  return (
    <Frame
      title="Autonomy"
      about={`Which topics the bot answers by itself in draft mode.${isLead ? "" : " A lead can change these."}`}
      topOn={query.page}
    >
      <LoadState {...topics} value={value} />
      {value && <p class="quiet small">{value.rule}</p>}
      {value?.total === 0 && (
        <Empty icon={Bot} title="No topics yet">
          Put a channel in draft mode. Each help page, procedure and kind of request shows here with its first
          draft.
        </Empty>
      )}
      {value && value.total > 0 && (
        <ul class="card lines wraps">
          {value.rows.map((topic) => (
            <Topic key={topic.id} topic={topic} reload={topics.reload} />
          ))}
        </ul>
      )}
      {value && <Pager of="topics" list={value} hrefOf={(page) => hrefOf("autonomy", { page })} />}
    </Frame>
  );
}
