import { Bot, Users, X } from "lucide-preact";
import type { VNode } from "preact";
import type { Answerer, ChatState } from "../../chat-types.ts";
import { Avatar } from "../ui/blocks.tsx";

export function Face({ of }: { of: Answerer }): VNode {
  if (of.is === "person") return <Avatar name={of.name} isStaff />;
  return (
    <span class="avatar" aria-hidden="true">
      {of.is === "bot" ? <Bot /> : <Users />}
    </span>
  );
}

function inWords({ answerer, botName }: ChatState): string {
  if (answerer.is === "person") return `${answerer.name} has your conversation`;
  return answerer.is === "team" ? "Waiting for our team" : `${botName}, our bot, is answering`;
}

export interface Frame {
  title: string;
  onClose(): void;
}

/** Says who has the conversation. In a site's frame it is also the title bar. */
export function Header({ state, frame }: { state: ChatState | undefined; frame: Frame | undefined }): VNode {
  return (
    <div class={frame ? "chat-head framed" : "chat-head"}>
      <Face of={state?.answerer ?? { is: "team" }} />
      <div class="grows">
        {frame && <h1 class="one-line">{frame.title}</h1>}
        <p class="one-line small" role="status">
          {state ? inWords(state) : "Connecting…"}
        </p>
      </div>
      {frame && (
        <button type="button" class="icon" aria-label="Close" title="Close" onClick={frame.onClose}>
          <X />
        </button>
      )}
    </div>
  );
}
