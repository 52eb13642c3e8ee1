import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Decision } from "../../../inbox-types.ts";
import { AnswerButton } from "../answers/answer-dialog.tsx";
import { useDrafts } from "../ticket/drafts.ts";

interface Props {
  draft: Extract<Decision, { kind: "draft" }>;
  isOpen: boolean;
  decide(action: "send_draft" | "edit_draft" | "discard_draft", text?: string): Promise<boolean>;
}

/** The bot's answer, which is held until someone sends it, as it is or edited. */
export function DraftCard({ draft, isOpen, decide }: Props): VNode {
  const { id, key, request, answer, warning } = draft;
  const drafts = useDrafts();
  const [text, setText] = useState(drafts.of(key, "reply").text || answer);
  const isEdited = text !== answer;
  const asItIs = warning ? "Send anyway" : "Send";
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
      {warning && <p class="notice caution">{warning}</p>}
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={!isOpen}
          onClick={() => end(isEdited || warning ? "edit_draft" : "send_draft")}
        >
          {isEdited ? "Send as edited" : asItIs}
        </button>
        <button type="button" disabled={!isOpen} onClick={() => end("discard_draft")}>
          Discard
        </button>
      </div>
      {draft.isEdited && <AnswerButton from={`d${id}`} label="Save as the answer" isLink />}
    </div>
  );
}
