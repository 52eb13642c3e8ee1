import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  action: string;
  initial?: string | undefined;
  /** Resolves to whether it went. If not, the text is put back. */
  onSend(text: string): Promise<boolean>;
}

/** Enter sends, and Shift+Enter starts a line. */
export function Composer({ label, action, initial = "", onSend }: Props): VNode {
  const [text, setText] = useState(initial);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (!text.trim()) return;
    setText("");
    if (!(await onSend(text))) setText((since) => [text, since].filter(Boolean).join("\n"));
  }

  return (
    <form class="composer" onSubmit={submit}>
      <textarea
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
