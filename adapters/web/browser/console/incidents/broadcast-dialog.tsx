import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { BroadcastPreview, BroadcastTarget } from "../../../incident-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { useCommand } from "../api.ts";
import { useIncidentCommand } from "./changes.ts";
import { Words } from "./rows.tsx";

const TITLES: Record<BroadcastTarget["kind"], string> = {
  update: "Write an update",
  resolution: "Resolve the incident",
  announcement: "Write an announcement",
};

interface Typed {
  audience: string;
  text: string;
}

const NOTHING: Typed = { audience: "", text: "" };

/** An announcement's audience is typed in the dialog. */
type Target = Exclude<BroadcastTarget, { kind: "announcement" }> | { kind: "announcement" };

interface WritingProps {
  target: Target;
  typed: Typed;
  onType(typed: Typed): void;
  onPreview(preview: BroadcastPreview): void;
  onCancel(): void;
}

function Writing({ target, typed, onType, onPreview, onCancel }: WritingProps): VNode {
  const { ask, problem, isBusy } = useCommand<BroadcastPreview>("incidents/previews");
  const isAnnouncement = target.kind === "announcement";
  async function submit(): Promise<void> {
    const preview = await ask({ ...target, ...typed });
    if (preview) onPreview(preview);
  }
  return (
    <DialogForm yes="Preview" problem={problem} isBusy={isBusy} onSubmit={submit} onCancel={onCancel}>
      {isAnnouncement && (
        <label class="field">
          <span>To tiers, tags or accounts, with commas between them, or “all”</span>
          <input
            placeholder="tier enterprise, tag beta, Acme"
            autofocus
            required
            value={typed.audience}
            onInput={({ currentTarget }) => onType({ ...typed, audience: currentTarget.value })}
          />
        </label>
      )}
      <label class="field">
        <span>
          Words for the customers{target.kind === "resolution" && " (leave it empty for the usual line)"}
        </span>
        <textarea
          dir="auto"
          rows={6}
          autofocus={!isAnnouncement}
          required={target.kind !== "resolution"}
          value={typed.text}
          onInput={({ currentTarget }) => onType({ ...typed, text: currentTarget.value })}
        />
      </label>
      <p class="quiet small">Nothing is sent until you have seen who gets it.</p>
    </DialogForm>
  );
}

interface ConfirmingProps {
  preview: BroadcastPreview;
  onEdit(): void;
  /** With what the server said. */
  onDecided(receipt: string): void;
}

function Confirming({ preview, onEdit, onDecided }: ConfirmingProps): VNode {
  const { id, summary, body, recipients, warnings, label } = preview;
  const { ask, problem, isBusy } = useIncidentCommand();
  const start = useRef<HTMLParagraphElement>(null);
  // No button has the focus, so the Enter that asked for the preview cannot send it.
  useLayoutEffect(() => start.current?.focus(), []);
  async function decide(action: "send_broadcast" | "discard_broadcast"): Promise<void> {
    const receipt = await ask({ action, id });
    if (receipt) onDecided(receipt.text);
  }
  // Nor can the second half of a double click.
  const choice = (name: string, choose: () => unknown, style = ""): VNode => (
    <button
      type="button"
      class={style}
      aria-disabled={isBusy}
      onClick={({ detail }) => detail < 2 && !isBusy && choose()}
    >
      {name}
    </button>
  );
  return (
    <div class="stack">
      <p ref={start} class="broadcast-summary" tabIndex={-1}>
        {summary}
      </p>
      <Words body={body} />
      {warnings.map((warning) => (
        <p key={warning} class="notice caution">
          {warning}
        </p>
      ))}
      {recipients.length > 0 && (
        <div class="field">
          <span>Who gets it, each without seeing the others</span>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
          <ul class="broadcast-recipients" aria-label="Who gets it" tabIndex={0}>
            {recipients.map((recipient, index) => (
              <li key={index}>{recipient}</li>
            ))}
          </ul>
        </div>
      )}
      <Problem text={problem} />
      <div class="row">
        {choice("Edit", onEdit)}
        <span class="grows" />
        {choice("Discard", () => decide("discard_broadcast"))}
        {choice(label, () => decide("send_broadcast"), "primary")}
      </div>
    </div>
  );
}

interface Props {
  target: Target;
  /** It stays drawn while it is closed, so that a stray Escape loses no words. */
  isOpen: boolean;
  onClose(): void;
  onDecided(receipt: string): void;
}

/** A lead's words for many customers: written, then shown with who gets them, and only then sent. */
export function BroadcastDialog({ target, isOpen, onClose, onDecided }: Props): VNode | null {
  const [typed, setTyped] = useState(NOTHING);
  const [preview, setPreview] = useState<BroadcastPreview | null>(null);
  // Its recipients may have changed by the time that it is opened again.
  useLayoutEffect(() => setPreview(null), [isOpen]);
  function decided(receipt: string): void {
    setTyped(NOTHING);
    onClose();
    onDecided(receipt);
  }
  if (!isOpen) return null;
  return (
    <Dialog title={TITLES[target.kind]} isWide onClose={onClose}>
      {preview ? (
        <Confirming preview={preview} onEdit={() => setPreview(null)} onDecided={decided} />
      ) : (
        <Writing target={target} typed={typed} onType={setTyped} onPreview={setPreview} onCancel={onClose} />
      )}
    </Dialog>
  );
}
