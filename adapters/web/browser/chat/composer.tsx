import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** What has been typed and not sent, by the name of its box. It outlasts a visit to another page of the console. */
export const unsent = new Map<string, string>();

interface Props {
  label: string;
  action: string;
  initial?: string | undefined;
  keptAs?: string;
  takesFocus?: boolean;
  /** Resolves to whether it went. If not, the text is put back. */
  onSend(text: string): Promise<boolean>;
}

/** Enter sends, and Shift+Enter starts a line. */
export function Composer({ label, action, initial = "", keptAs = "", takesFocus, onSend }: Props): VNode {
  const [text, setText] = useState(unsent.get(keptAs) || initial);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (keptAs) unsent.set(keptAs, text === initial ? "" : text);
  }, [text]);
  useLayoutEffect(() => {
    if (takesFocus) box.current?.focus();
  }, [takesFocus]);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (!text.trim()) return;
    setText("");
    if (!(await onSend(text))) setText((since) => [text, since].filter(Boolean).join("\n"));
  }

  return (
    <form class="composer" onSubmit={submit}>
      <textarea
        ref={box}
        aria-label={label}
        placeholder={label}
        rows={2}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      <button type="submit" class="primary">
        {action}
      </button>
    </form>
  );
}
