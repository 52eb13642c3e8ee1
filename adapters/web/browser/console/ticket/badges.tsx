import { Check, Clock, Moon } from "lucide-preact";
import type { VNode } from "preact";
import { HOUR_MS } from "../../../../../src/infra/time.ts";
import type { TicketRow } from "../../../inbox-types.ts";
import { Time, useNow } from "../../ui/time.tsx";
import { lengthInWords } from "../../ui/times.ts";
import { TURN_NAMES } from "./words.ts";

const SOON_MS = HOUR_MS;

function Deadline({ what, at }: NonNullable<TicketRow["due"]>): VNode {
  const leftMs = Date.parse(at) - useNow().getTime();
  const tone = leftMs < 0 ? "alarm" : leftMs < SOON_MS ? "caution" : "";
  const late = `${what === "Respond" ? "Response" : "Resolution"} ${lengthInWords(leftMs)} late`;
  return (
    <span class={`badge ${tone}`} title={`${what} by ${new Date(at).toLocaleString()}`}>
      <Clock />
      {leftMs < 0 ? late : `${what} in ${lengthInWords(leftMs)}`}
    </span>
  );
}

/** A ticket's state, the most pressing first. */
export function StateBadges({ ticket }: { ticket: TicketRow }): VNode {
  const { isResolved, hasFailedReply, isEscalated, snoozedUntil, waitingOn, due } = ticket;
  const failed = hasFailedReply && <span class="badge alarm">Reply failed</span>;
  if (isResolved)
    return (
      <>
        {failed}
        <span class="badge good">
          <Check />
          Resolved
        </span>
      </>
    );
  return (
    <>
      {failed}
      {isEscalated && <span class="badge alarm">Escalated</span>}
      {snoozedUntil ? (
        <span class="badge">
          <Moon />
          Until <Time at={snoozedUntil} />
        </span>
      ) : (
        waitingOn !== "us" && <span class="badge">{TURN_NAMES[waitingOn]}</span>
      )}
      {due && <Deadline {...due} />}
    </>
  );
}
