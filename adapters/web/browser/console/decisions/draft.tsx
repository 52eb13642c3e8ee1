import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Decision } from "../../../inbox-types.ts";
import { useDrafts } from "../ticket/drafts.ts";

interface Props {
  draft: Extract<Decision, { kind: "draft" }>;
  isOpen: boolean;
  decide(action: "send_draft" | "edit_draft" | "discard_draft", text?: string): Promise<boolean>;
}

/** The bot's answer, which is held until someone sends it, as it is or edited. */
export function DraftCard({ draft: { key, request, answer }, isOpen, decide }: Props): VNode {
  const drafts = useDrafts();
  const [text, setText] = useState(drafts.of(key, "reply").text || answer);
  const isEdited = text !== answer;
  function edit(words: string): void {
    setText(words);
    drafts.change(key, "reply", { text: words === answer ? "" : words });
  }
  async function end(action: Parameters<Props["decide"]>[0]): Promise<void> {
    if (await decide(action, text)) drafts.change(key, "reply", { text: "" });
  }
  return (
    <div class="card">
      <div class="field">
        <span>They wrote</span>
        <div class="words">
          <blockquote>{request}</blockquote>
        </div>
      </div>
      <label class="field">
        <span>The answer, which you can edit</span>
        <textarea
          rows={10}
          readOnly={!isOpen}
          value={text}
          onInput={(event) => edit(event.currentTarget.value)}
        />
      </label>
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={!isOpen}
          onClick={() => end(isEdited ? "edit_draft" : "send_draft")}
        >
          {isEdited ? "Send as edited" : "Send"}
        </button>
        <button type="button" disabled={!isOpen} onClick={() => end("discard_draft")}>
          Discard
        </button>
      </div>
    </div>
  );
}
