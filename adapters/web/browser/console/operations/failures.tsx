import { CircleCheck, RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Failure, FailureState } from "../../../operations-types.ts";
import type { Paged } from "../../../paged.ts";
import { Empty } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { useCommand, useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { LoadState } from "../load-state.tsx";
import { Pager } from "../pager.tsx";
import "./failures.css";

const RESULTS: Record<FailureState["status"], [text: string, tone: string]> = {
  failed: ["Failed again", "alarm"],
  pending: ["Trying again…", ""],
  sent: ["Delivered", "good"],
  answered: ["Answered", "good"],
  ended: ["No longer needed", ""],
};

interface RowProps {
  failure: Failure;
  state: FailureState;
  reload(): void;
}

function FailureRow({ failure, state, reload }: RowProps): VNode {
  const { id, what, mayRetry, conversationId, ticketId } = failure;
  const retry = useCommand("failures", reload);
  // The failure that was retried. Until the server tells of a later state, the row is trying.
  const [retried, setRetried] = useState<string | null>(null);
  const isAwaited = state.status === "failed" && state.at === retried && !retry.problem;
  const status = isAwaited ? "pending" : state.status;
  const hasResult = status !== "failed" || state.at !== failure.at;
  const refusal = status === "failed" && retry.problem;
  const [result, tone] = refusal ? [refusal, "alarm"] : RESULTS[status];
  function run(): void {
    if (status !== "failed") return;
    setRetried(state.at);
    void retry.run({ id });
  }
  return (
    <li>
      <div class="grows">
        <b>{what}</b>
        <p>{state.status === "failed" ? state.reason : failure.reason}</p>
        <p class="row quiet small">
          <Time at={failure.at} />
          {ticketId !== null && <a href={`#tickets/${ticketId}`}>Ticket #{ticketId}</a>}
          {conversationId && <a href={`#conversations/${conversationId}`}>Conversation</a>}
        </p>
      </div>
      <div class="failure-retry">
        <span role="status">{(hasResult || refusal) && <span class={`badge ${tone}`}>{result}</span>}</span>
        {mayRetry ? (
          <button type="button" aria-disabled={status !== "failed"} onClick={run}>
            Retry
          </button>
        ) : (
          <span class="quiet small">Cannot be sent again</span>
        )}
      </div>
    </li>
  );
}

function FailureRows({ rows }: { rows: Failure[] }): VNode {
  const { value: states, reload } = useLive<FailureState[]>(
    `failures/states?ids=${rows.map(({ id }) => id).join(",")}`,
    {
      failures: true,
      conversations: true,
      tickets: true,
    },
  );
  function stateOf(failure: Failure): FailureState {
    return states?.find(({ id }) => id === failure.id) ?? { ...failure, status: states ? "ended" : "failed" };
  }
  return (
    <ul class="card lines wraps">
      {rows.map((failure) => (
        <FailureRow key={failure.id} failure={failure} state={stateOf(failure)} reload={reload} />
      ))}
    </ul>
  );
}

/** Rows stay where they are until the reader asks for the latest, so that no Retry moves under the pointer. */
function FailurePage(address: PageAddress): VNode {
  const list = useLive<Paged<Failure>>(`failures/list${queryText({ page: address.query.page })}`, {
    failures: true,
  });
  const latest = list.value;
  const [held, hold] = useState<Paged<Failure>>();
  if (!held && latest?.total) hold(latest);
  const shown = held ?? latest;
  const hasNew = latest?.rows.some(({ id }) => !shown?.rows.some((row) => row.id === id));
  return (
    <Frame
      title="Failures"
      about="Messages that could not be answered and posts that could not be sent. Mend the cause, then retry."
      controls={
        <button
          type="button"
          class={hasNew ? "failures-refresh primary" : "failures-refresh"}
          onClick={() => hold(undefined)}
        >
          <RefreshCw />
          {hasNew ? "Show new" : "Refresh"}
        </button>
      }
    >
      {shown?.total === 0 && (
        <Empty icon={CircleCheck} title="Nothing has failed">
          What Deskhand gives up on is kept here, so that nothing is lost.
        </Empty>
      )}
      {shown && shown.total > 0 && <FailureRows rows={shown.rows} />}
      {shown && <Pager of="failures" list={shown} hrefOf={(page) => hrefOf("failures", { page })} />}
      <LoadState {...list} />
    </Frame>
  );
}

export function Failures(address: PageAddress): VNode {
  return <FailurePage key={address.query.page} {...address} />;
}
