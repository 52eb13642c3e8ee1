import type { VNode } from "preact";
import { useQuestion } from "../ui/question.tsx";

const QUESTION = {
  title: "End this chat on this computer?",
  lines: [
    "Nobody will be able to read or continue it here, and you will not see later replies here. Anything that you have not sent is deleted.",
    "Our team keeps its copy.",
  ],
  yes: "End chat",
};

/** For a guest, who has no other way to sign out. */
export function EndChat({ onEnd }: { onEnd(): void }): VNode {
  const { ask, dialog } = useQuestion();
  return (
    <div class="chat-end small">
      <button type="button" class="link" onClick={async () => (await ask(QUESTION)) && onEnd()}>
        End chat on this computer
      </button>
      {dialog}
    </div>
  );
}
