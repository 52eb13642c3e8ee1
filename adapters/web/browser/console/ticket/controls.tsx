import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ActionResult, InboxAction, TicketDetail } from "../../../inbox-types.ts";
import { useActions } from "./actions.tsx";
import { EditDialog, type EditName } from "./edit-dialog.tsx";

const DONE_SHOWN_MS = 6000;

/** Where on the ticket's page an action was started, and so where its result is shown. */
export type Spot = "header" | "fields" | "foot";

export interface Controls {
  run(action: InboxAction, spot: Spot): Promise<void>;
  edit(name: EditName): void;
  resultAt(spot: Spot): ActionResult | null;
  dismissResult(): void;
  /** To be drawn. */
  dialogs: VNode;
}

/** What the buttons and keys of one open ticket do. */
export function useControls(ticket: TicketDetail, reload: () => void): Controls {
  const { act, question } = useActions();
  const [last, setLast] = useState<{ result: ActionResult; spot: Spot } | null>(null);
  // A dialog hides the ticket, so its action names the version that was in sight when it opened.
  const [editing, setEditing] = useState<{ name: EditName; version: string; problem?: string } | null>(null);
  useEffect(() => {
    if (last?.result.status !== "done") return;
    const timer = setTimeout(() => setLast(null), DONE_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [last]);

  async function attempt(action: InboxAction, version: string): Promise<ActionResult | undefined> {
    const [result] = (await act([{ id: ticket.id, version }], action)) ?? [];
    if (result) reload();
    return result;
  }
  async function finishEdit(action: InboxAction): Promise<void> {
    const result = editing && (await attempt(action, editing.version));
    if (!result) return;
    const mayBeCorrected = result.status === "refused";
    setEditing((open) =>
      open && mayBeCorrected ? { ...open, version: result.version, problem: result.text } : null,
    );
    // Also a refusal, since the dialog may have been closed meanwhile.
    setLast({ result, spot: "header" });
  }

  return {
    async run(action, spot) {
      const result = await attempt(action, ticket.version);
      if (result) setLast({ result, spot });
    },
    edit: (name) => setEditing({ name, version: ticket.version }),
    resultAt: (spot) => (last?.spot === spot && !editing ? last.result : null),
    dismissResult: () => setLast(null),
    dialogs: (
      <>
        {editing && (
          <EditDialog {...editing} ticket={ticket} onChoose={finishEdit} onClose={() => setEditing(null)} />
        )}
        {question}
      </>
    ),
  };
}
