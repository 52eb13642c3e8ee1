import type { VNode } from "preact";
import { request } from "../server.ts";
import { useQuestion } from "../ui/question.tsx";

const QUESTION = {
  title: "End this chat?",
  lines: [
    "Nobody will be able to read or continue it on this device, and you will not see later replies here. Anything that you have not sent is deleted.",
    "Our team keeps its copy.",
  ],
  yes: "End chat",
};

/** For a guest, who has no other way to sign out. */
export function EndChat({ credential, onEnd }: { credential: string; onEnd(): void }): VNode {
  const { ask, dialog } = useQuestion();
  async function end(): Promise<void> {
    if (!(await ask(QUESTION))) return;
    // The chat ends here also when staff cannot be told.
    request("/chat/api/ended", {
      method: "POST",
      headers: { authorization: `Bearer ${credential}` },
      keepalive: true,
    }).catch(() => {});
    onEnd();
  }
  return (
    <div class="chat-end small">
      <button type="button" class="link" onClick={end}>
        End chat on this device
      </button>
      {dialog}
    </div>
  );
}
