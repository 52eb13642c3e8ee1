import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Decision } from "../../../inbox-types.ts";
import { Table } from "../../parts.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf } from "../address.ts";
import { useMe } from "../me.ts";

interface Props {
  approval: Extract<Decision, { kind: "approval" }>;
  isOpen: boolean;
  decide(action: "approve" | "decline", reason: string): void;
}

export function ApprovalCard({ approval, isOpen, decide }: Props): VNode {
  const { title, words, account, changes, reason, declineReason, expiresAt, begun, outcome } = approval;
  const isLead = useMe().role === "lead";
  const [typed, setTyped] = useState("");
  const takesReason = isLead && !outcome && !begun;
  const why = takesReason ? typed.trim() : "";
  const hasBefore = changes.some(({ from }) => from !== null);
  const rows = changes.map(({ field, from, to }) => {
    const after = <b key="to">{to}</b>;
    return hasBefore ? [field, from ?? "Nothing", after] : [field, after];
  });
  const button = (action: "approve" | "decline", label: string): VNode => (
    <button
      type="button"
      class={action === "approve" ? "primary" : ""}
      disabled={
        !isOpen || !isLead || (begun !== null && begun !== action) || (action === "approve" && why !== "")
      }
      onClick={() => decide(action, why)}
    >
      {label}
    </button>
  );
  return (
    <div class="card">
      {words[0] && words[0] !== title && <p>{words[0]}</p>}
      {account && (
        <p>
          The account is <a href={`#customers/${account.id}`}>{account.name}</a>, number {account.id}.{" "}
          <a href={hrefOf("inbox/all", { account: account.id })}>See its open tickets</a>
        </p>
      )}
      {rows.length > 0 && (
        <Table
          title="What would change"
          columns={hasBefore ? ["What", "Now", "After"] : ["What", "Value"]}
          rows={rows}
        />
      )}
      {reason && <p>{reason}</p>}
      {declineReason && <p>The reason for declining: “{declineReason}”</p>}
      {takesReason && (
        <label class="field">
          <span>If you decline, you can say why. The asker will read it.</span>
          <textarea
            rows={2}
            readOnly={!isOpen}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
      )}
      <div class="row">
        {button("approve", "Approve")}
        {button("decline", "Decline")}
        {!outcome && (
          <span class="quiet small">
            {!isLead && "Only a lead can decide this. "}
            {begun && `You chose to ${begun} this, and were cut short. Press it again to finish. `}
            {why && "To approve, empty the box. "}
            It expires <Time at={expiresAt} />.
          </span>
        )}
      </div>
    </div>
  );
}
