import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IssueSuggestion } from "../../../issue-types.ts";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { useCommand, useLive } from "../api.ts";
import { LoadState } from "../load-state.tsx";

export interface IssueDialogProps {
  /** Of the ticket's issues. */
  path: string;
  onDone(receipt: string): void;
  onClose(): void;
}

function FileForm({
  suggested,
  path,
  onDone,
  onClose,
}: IssueDialogProps & { suggested: IssueSuggestion }): VNode {
  const { trackers } = suggested;
  const [typed, setTyped] = useState({
    title: suggested.title,
    text: suggested.text,
    tracker: trackers[0]?.name ?? "",
  });
  const { ask, problem, isBusy } = useCommand(path);
  const type = (name: keyof typeof typed) => (event: { currentTarget: { value: string } }) =>
    setTyped({ ...typed, [name]: event.currentTarget.value });
  async function file(): Promise<void> {
    const receipt = await ask({ action: "file_issue", ...typed });
    if (receipt) onDone(receipt.text);
  }
  return (
    <DialogForm
      yes={`File in ${typed.tracker}`}
      problem={problem}
      isBusy={isBusy}
      onSubmit={file}
      onCancel={onClose}
    >
      {trackers.length > 1 && (
        <label class="field">
          <span>Tracker</span>
          <select value={typed.tracker} onChange={type("tracker")}>
            {trackers.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <label class="field">
        <span>Title</span>
        <input dir="auto" required value={typed.title} onInput={type("title")} />
      </label>
      <label class="field">
        <span>Text</span>
        <textarea dir="auto" rows={9} value={typed.text} onInput={type("text")} />
      </label>
      {trackers.some(({ name, mayBePublic }) => name === typed.tracker && mayBePublic) && (
        <p class="notice caution" role="status">
          “{typed.tracker}” may be a public repository, where anyone can read this.
        </p>
      )}
    </DialogForm>
  );
}

export function FileIssueDialog(props: IssueDialogProps): VNode {
  const suggestion = useLive<IssueSuggestion>(`${props.path}/suggestion`);
  // What is being typed outlasts a reload that fails.
  const [suggested, keep] = useState<IssueSuggestion>();
  if (!suggested && suggestion.value) keep(suggestion.value);
  return (
    <Dialog title="File an issue" isWide onClose={props.onClose}>
      {suggested ? <FileForm {...props} suggested={suggested} /> : <LoadState {...suggestion} />}
    </Dialog>
  );
}

export function LinkIssueDialog({ path, onDone, onClose }: IssueDialogProps): VNode {
  const { ask, problem, isBusy } = useCommand(path);
  async function link({ reference }: Record<string, unknown>): Promise<void> {
    const receipt = await ask({ action: "link_issue", reference });
    if (receipt) onDone(receipt.text);
  }
  return (
    <Dialog title="Link an issue" onClose={onClose}>
      <DialogForm yes="Link" problem={problem} isBusy={isBusy} onSubmit={link} onCancel={onClose}>
        <label class="field">
          <span>The issue's key or address</span>
          <input name="reference" placeholder="ENG-12" autocomplete="off" autofocus required />
        </label>
      </DialogForm>
    </Dialog>
  );
}
