import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ActionResult, InboxAction } from "../../../inbox-types.ts";
import { type Seen, useActions, withNumber } from "../ticket/actions.tsx";
import { EditDialog, type EditName } from "../ticket/edit-dialog.tsx";

const EDITS: [name: EditName, label: string][] = [
  ["assign", "Assign"],
  ["priority", "Priority"],
  ["tag", "Tag"],
  ["waiting", "Waiting"],
  ["snooze", "Snooze"],
  ["merge", "Merge"],
];

interface Props {
  selected: Seen[];
  select(tickets: Seen[]): void;
  afterwards(): void;
}

function Results({ results }: { results: ActionResult[] }): VNode {
  const undone = results.filter(({ status }) => status !== "done");
  return (
    <div class={undone.length > 0 ? "notice alarm results" : "notice good results"} role="status">
      <b>
        Done for {results.length - undone.length} of {results.length}.
      </b>
      {undone.map((result) => (
        <p key={result.id}>{withNumber(result)}</p>
      ))}
    </div>
  );
}

/** Acts on the selected tickets. It stays afterwards, so that a second click cannot land on a row beneath it. */
export function BulkBar({ selected, select, afterwards }: Props): VNode | null {
  const { act, isBusy, question } = useActions();
  const [results, setResults] = useState<ActionResult[] | null>(null);
  const [edit, setEdit] = useState<EditName | null>(null);
  if (selected.length === 0 && !results) return null;

  async function run(action: InboxAction): Promise<void> {
    setEdit(null);
    const answer = await act(selected, action);
    if (!answer) return;
    setResults(answer);
    select(
      selected.filter(({ id }) => !answer.some((result) => result.id === id && result.status === "done")),
    );
    afterwards();
  }
  function close(): void {
    setResults(null);
    select([]);
  }
  const disabled = isBusy || selected.length === 0;
  return (
    <section class="bulk-bar" aria-label="Selected tickets">
      {results && <Results results={results} />}
      <div class="row">
        <b class="grows">{selected.length} selected</b>
        <button type="button" class="plain icon" aria-label="Clear the selection" onClick={close}>
          <X />
        </button>
      </div>
      <div class="buttons">
        {EDITS.map(([name, label]) => (
          <button key={name} type="button" disabled={disabled} onClick={() => setEdit(name)}>
            {label}
          </button>
        ))}
        <button type="button" disabled={disabled} onClick={() => run({ name: "reopen" })}>
          Reopen
        </button>
        <button type="button" class="primary" disabled={disabled} onClick={() => run({ name: "resolve" })}>
          Resolve
        </button>
      </div>
      {edit && <EditDialog name={edit} onChoose={run} onClose={() => setEdit(null)} />}
      {question}
    </section>
  );
}
