import { Bug, Link } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TicketDetail } from "../../../inbox-types.ts";
import type { TicketIssue } from "../../../issue-types.ts";
import { Done, Problem } from "../../ui/blocks.tsx";
import { useCommand } from "../api.ts";
import { FileIssueDialog, type IssueDialogProps, LinkIssueDialog } from "./issue-dialogs.tsx";

const RECEIPT_SHOWN_MS = 10_000;
const TONES: Partial<Record<TicketIssue["state"], string>> = { done: "good", gone: "alarm" };

/** What follows moves up into its place, so a double click counts once. */
function Undo({ label, about, onPress }: { label: string; about: string; onPress(): void }): VNode {
  return (
    <button
      type="button"
      class="link small"
      aria-label={`${label} ${about}`}
      onClick={({ detail }) => detail < 2 && onPress()}
    >
      {label}
    </button>
  );
}

function Issue({ issue, onUnlink }: { issue: TicketIssue; onUnlink(): void }): VNode {
  const { key, url, title, state, stateName } = issue;
  return (
    <div class="linked-work">
      <div class="row">
        {url ? (
          <a href={url} target="_blank" rel="noopener noreferrer">
            {key}
          </a>
        ) : (
          key
        )}
        <span class={`badge ${TONES[state] ?? ""}`}>
          <span class="one-line">{stateName}</span>
        </span>
        <Undo label="Unlink" about={key} onPress={onUnlink} />
      </div>
      <p dir="auto">{title}</p>
    </div>
  );
}

/** The ticket's issues in trackers. It draws nothing where there are none and no tracker is set up. */
export function TicketIssues({ ticket, reload }: { ticket: TicketDetail; reload(): void }): VNode | null {
  const { linked, filingIn, mayFile, mayLink } = ticket.issues;
  const path = `inbox/tickets/${ticket.id}/issues`;
  const { ask, problem } = useCommand(path, reload);
  const [dialog, setDialog] = useState<"file" | "link" | null>(null);
  const [receipt, setReceipt] = useState<string>();
  // It is no longer true once the issue has moved on.
  useEffect(() => {
    const timer = setTimeout(() => setReceipt(undefined), RECEIPT_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [receipt]);
  if (!mayLink && !filingIn && linked.length === 0 && !dialog) return null;

  async function unlink(reference: string | null): Promise<void> {
    setReceipt((await ask({ action: "unlink_issue", reference }))?.text);
  }
  const dialogProps: IssueDialogProps = {
    path,
    onClose: () => setDialog(null),
    onDone(text) {
      setDialog(null);
      setReceipt(text);
      reload();
    },
  };
  return (
    <section aria-label="Engineering">
      <h3>Engineering</h3>
      {/* Two trackers can have one key, so an issue is named by its address. */}
      {linked.map((issue) => (
        <Issue
          key={issue.tracker + issue.key}
          issue={issue}
          onUnlink={() => unlink(issue.url ?? issue.key)}
        />
      ))}
      {filingIn && (
        <div class="linked-work">
          <div class="row">
            <span>Being filed in {filingIn}…</span>
            <Undo label="Stop" about="filing the issue" onPress={() => unlink(null)} />
          </div>
        </div>
      )}
      {mayLink && (
        <div class="more-actions">
          {mayFile && (
            <button type="button" class="plain" onClick={() => setDialog("file")}>
              <Bug />
              File issue
            </button>
          )}
          <button type="button" class="plain" onClick={() => setDialog("link")}>
            <Link />
            Link issue
          </button>
        </div>
      )}
      <Problem text={problem} />
      <Done text={receipt} />
      {dialog === "file" && <FileIssueDialog {...dialogProps} />}
      {dialog === "link" && <LinkIssueDialog {...dialogProps} />}
    </section>
  );
}
