import { RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import type { WaitingWork } from "../../../operations-types.ts";
import { Time } from "../../ui/time.tsx";
import { useLive } from "../api.ts";
import { LoadState } from "../load-state.tsx";
import { useFailureCount } from "./desk-state.ts";

function Tile({
  label,
  count,
  since,
}: {
  label: VNode | string;
  count: number;
  since?: string | null;
}): VNode {
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd>
        <span class="figure">{count.toLocaleString()}</span>{" "}
        {since && (
          <span class="quiet small">
            since <Time at={since} />
          </span>
        )}
      </dd>
    </div>
  );
}

/** The server tells of no message that is on no ticket, so the counts can also be asked for. */
export function Waiting(): VNode {
  const work = useLive<WaitingWork>("desk/work", {
    conversations: true,
    tickets: true,
    failures: true,
    health: true,
  });
  const failures = useFailureCount();
  const { value } = work;
  return (
    <>
      <div class="row">
        <h2 class="grows">Work that waits</h2>
        <button type="button" class="plain" onClick={work.reload}>
          <RefreshCw />
          Refresh
        </button>
      </div>
      <LoadState {...work} />
      {value && (
        <dl class="tiles">
          <Tile label="Messages to answer" {...value.messages} />
          <Tile label="Posts to send" {...value.posts} />
          <Tile label="Unanswered, with no ticket yet" count={value.unanswered} />
          <Tile label={<a href="#failures">Failed</a>} count={failures} />
        </dl>
      )}
      {value && value.oldest.length > 0 && (
        <ul class="card lines" aria-label="Waiting longest">
          {value.oldest.map(({ id, what, reason, at }) => (
            <li key={id}>
              <div class="grows">
                <b>{what}</b>
                <p class="quiet">{reason}</p>
              </div>
              <span class="quiet small">
                <Time at={at} ago />
              </span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
