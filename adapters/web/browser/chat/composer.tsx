import { ArrowUp } from "lucide-preact";
import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MOST_FILES, TOO_MANY_FILES } from "../../../../src/domain/files.ts";
import { MAX_MESSAGE_LENGTH } from "../../../../src/domain/message.ts";
import { SIGN_IN_TO_ATTACH } from "../../../../src/domain/web.ts";
import { AttachButton, AttachedFiles } from "../ui/attach.tsx";
import { Problem } from "../ui/blocks.tsx";
import { type Attachments, useAttachments } from "../ui/use-attachments.ts";
import type { Draft } from "./outgoing.ts";
import type { Shelf } from "./shelf.ts";

const EMPTY: Draft = { text: "", uploads: [] };

type ChangeDraft = (change: (draft: Draft) => Draft) => void;

/** Each change is kept at once, since the page may be left at any moment. */
export function useDraft(shelf: Shelf): [Draft, ChangeDraft] {
  const [draft, setDraft] = useState<Draft>({ ...EMPTY, ...(shelf.kept.draft as Draft | undefined) });
  const latest = useRef(draft);
  const change: ChangeDraft = (changed) => {
    const next = changed(latest.current);
    latest.current = next;
    shelf.keep("draft", next.text || next.uploads.length > 0 ? next : undefined);
    setDraft(next);
  };
  return [draft, change];
}

interface FileOptions {
  draft: Draft;
  onChange: ChangeDraft;
  headers: Record<string, string>;
  /** Undefined until the server has said. A file is then tried, and the server may refuse it. */
  mayAttach: boolean | undefined;
}

interface DraftFiles {
  attachments: Attachments;
  mayAttach: boolean;
  /** Why what was just pasted or dropped was not attached. It holds up no message. */
  refusal: string | null;
}

export function useDraftFiles({ draft, onChange, headers, mayAttach }: FileOptions): DraftFiles {
  const [refusal, setRefusal] = useState<string | null>(null);
  useLayoutEffect(() => setRefusal(null), [draft.text, mayAttach]);
  const attachments = useAttachments({
    path: "/chat/api/files",
    headers,
    uploads: draft.uploads,
    onChange: (change) => onChange((last) => ({ ...last, uploads: change(last.uploads) })),
    onForbidden: mayAttach === false ? () => setRefusal(SIGN_IN_TO_ATTACH) : undefined,
  });
  return { attachments, mayAttach: mayAttach ?? false, refusal };
}

function whyTooMuch({ text, uploads }: Draft): string | null {
  if (uploads.length > MOST_FILES) return TOO_MANY_FILES;
  return [...text.trim()].length > MAX_MESSAGE_LENGTH
    ? `A message can have at most ${MAX_MESSAGE_LENGTH.toLocaleString()} characters. Send it in parts.`
    : null;
}

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  draft: Draft;
  onChange: ChangeDraft;
  files: DraftFiles;
  onSend(draft: Draft): void;
}

/** Enter sends, and Shift+Enter starts a line. */
export function Composer({ box, draft, onChange, files, onSend }: Props): VNode {
  const [wasHeldUp, setHeldUp] = useState(false);
  const { attachments, mayAttach, refusal } = files;
  const obstacle = attachments.notReady ?? whyTooMuch(draft);
  useLayoutEffect(() => setHeldUp(false), [obstacle]);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    element.style.height = "auto";
    if (draft.text) element.style.height = `${element.scrollHeight}px`;
  }, [draft.text]);

  function submit(event: Event): void {
    event.preventDefault();
    box.current?.focus();
    setHeldUp(obstacle !== null);
    if (obstacle) return;
    onChange((last) => {
      if (last.text.trim() || last.uploads.length > 0) onSend({ ...last, text: last.text.trim() });
      return EMPTY;
    });
  }

  return (
    <form class="chat-composer" onSubmit={submit}>
      <Problem text={wasHeldUp ? obstacle : refusal} />
      <AttachedFiles attachments={attachments} />
      <div class="chat-box">
        <textarea
          ref={box}
          aria-label="Your message"
          placeholder="Write a message…"
          dir="auto"
          rows={1}
          enterkeyhint="send"
          value={draft.text}
          onInput={({ currentTarget: { value } }) => onChange((last) => ({ ...last, text: value }))}
          onKeyDown={(event) =>
            event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)
          }
        />
        {mayAttach && <AttachButton attachments={attachments} />}
        <button
          type="submit"
          class="primary icon"
          aria-label="Send"
          title="Send"
          aria-disabled={!draft.text.trim() && draft.uploads.length === 0}
        >
          <ArrowUp />
        </button>
      </div>
    </form>
  );
}
