import { ArrowLeft, FileQuestion } from "lucide-preact";
import type { VNode } from "preact";
import type { Decision } from "../../../inbox-types.ts";
import { Empty, Problem } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";
import { useCommand, useLive } from "../api.ts";
import type { PaneProps } from "../ticket/ticket-pane.tsx";
import { ApprovalCard } from "./approval.tsx";
import { DraftCard } from "./draft.tsx";
import { TopicCard } from "./topic.tsx";
import "./decisions.css";

/** One that has been decided stays open with its outcome, so that a second click cannot decide the next. */
export function DecisionPane({ id, hrefWith }: PaneProps): VNode | null {
  const {
    value: decision,
    problem,
    reload,
  } = useLive<Decision>(`inbox/decisions/${encodeURIComponent(id)}`, { decisions: true });
  const command = useCommand("queue", reload);
  if (!decision)
    return problem ? (
      <Empty icon={FileQuestion} title={problem}>
        <a href={hrefWith(null)}>Back to the list</a>
      </Empty>
    ) : null;

  const { title, asker, askedAt, conversationId, outcome } = decision;
  const ending = command.done ?? outcome;
  const isOpen = !ending && !command.isBusy;
  const decide = (action: string, text = ""): Promise<boolean> =>
    command.run({ id: decision.id, action, text });
  return (
    <section class="decision" aria-label={title}>
      <div class="line">
        <a class="button plain icon back" href={hrefWith(null)} aria-label="Back to the list">
          <ArrowLeft />
        </a>
        <h2>{title}</h2>
      </div>
      <p class="quiet">
        Asked by {decision.kind === "topic" ? "the bot" : asker}, <Time at={askedAt} />.{" "}
        {conversationId && <a href={`#conversations/${conversationId}`}>Read the conversation</a>}
      </p>
      {decision.kind === "approval" && (
        <ApprovalCard
          key={decision.id}
          approval={decision}
          isOpen={isOpen}
          decide={(action, reason) => command.run({ id: decision.id, action, reason })}
        />
      )}
      {decision.kind === "draft" && <DraftCard draft={decision} isOpen={isOpen} decide={decide} />}
      {decision.kind === "topic" && <TopicCard topic={decision} isOpen={isOpen} decide={decide} />}
      <Problem text={command.problem} />
      {ending && (
        <p class="notice accent" role="status">
          {ending}
        </p>
      )}
    </section>
  );
}
