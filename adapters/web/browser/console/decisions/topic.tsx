import type { VNode } from "preact";
import type { Decision } from "../../../inbox-types.ts";
import { useMe } from "../me.ts";

interface Props {
  topic: Extract<Decision, { kind: "topic" }>;
  isOpen: boolean;
  decide(action: "grant_topic" | "withdraw_topic"): void;
}

/** A proposal that a topic answer by itself, or the news that one no longer does. */
export function TopicCard({ topic: { figures, isWithdrawal, outcome }, isOpen, decide }: Props): VNode {
  const isLead = useMe().role === "lead";
  return (
    <div class="card">
      <p>{figures}</p>
      <p class="quiet">
        If a lead agrees, its answers go straight to customers, also in draft mode.{" "}
        <a href="#autonomy">See all topics</a>
      </p>
      <div class="row">
        <button
          type="button"
          class={isWithdrawal ? "" : "primary"}
          disabled={!isOpen || !isLead}
          onClick={() => decide("grant_topic")}
        >
          {isWithdrawal ? "Restore" : "Let it answer by itself"}
        </button>
        <button type="button" disabled={!isOpen || !isLead} onClick={() => decide("withdraw_topic")}>
          Keep drafts
        </button>
        {!outcome && !isLead && <span class="quiet small">Only a lead can decide this.</span>}
      </div>
    </div>
  );
}
