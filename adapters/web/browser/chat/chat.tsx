import { ArrowDown, LogIn } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Composer, useDraft, useDraftFiles } from "./composer.tsx";
import { useConversation } from "./conversation.ts";
import { EndChat } from "./end-chat.tsx";
import { type Frame, Header } from "./header.tsx";
import { type Draft, type Unsent, useOutgoing } from "./outgoing.ts";
import { useScrolling } from "./scrolling.ts";
import { useUnseen } from "./seen.ts";
import { ownShelf, type Shelf } from "./shelf.ts";
import { Transcript } from "./transcript.tsx";
import { TroubleNotice } from "./trouble-notice.tsx";
import "./chat.css";

const GREETING = "Hello! Ask me a question, or ask for a person.";

/** What the chat has in a site's frame. */
export interface InFrame extends Frame {
  shelf: Shelf;
  isOpen: boolean;
  wantsFocus: boolean;
  wasOpened: boolean;
  page: string | undefined;
  greeting: string | undefined;
  onUnread(count: number): void;
  /** For a guest: has the browser forget them. */
  onEnd: (() => void) | undefined;
}

interface Props {
  /** It may be renewed. For another visitor, give the chat another `key`. */
  credential: string;
  examples?: string[];
  frame?: InFrame;
}

/** It fills a flex column. */
export function Chat({ credential, examples = [], frame }: Props): VNode {
  const [shelf] = useState(() => frame?.shelf ?? ownShelf(credential));
  const { conversation, problem } = useConversation(credential, frame?.wasOpened ?? true);
  const outgoing = useOutgoing(shelf, credential);
  const [draft, changeDraft] = useDraft(shelf);
  const { ref: log, isAtEnd, toEnd } = useScrolling();
  const isInView = isAtEnd && (frame?.isOpen ?? true);
  const unseen = useUnseen({ credential, conversation, isInView, page: frame?.page });
  const box = useRef<HTMLTextAreaElement>(null);
  const headers = { authorization: `Bearer ${credential}` };
  const isConnected = conversation !== undefined && !problem;
  const files = useDraftFiles({ draft, onChange: changeDraft, headers, mayAttach: conversation?.mayAttach });
  const heldUpBy = outgoing.trouble();
  const trouble = heldUpBy?.isFinal ? heldUpBy : (problem ?? heldUpBy);
  const hasChatted =
    outgoing.messages.length > 0 || (conversation ? conversation.entries.length > 0 : !!problem);

  useLayoutEffect(
    () => outgoing.drop(conversation?.entries.flatMap(({ sentAs }) => (sentAs ? { id: sentAs } : [])) ?? []),
    [conversation],
  );
  useEffect(() => {
    if (isConnected) void outgoing.send();
  }, [isConnected]);
  useEffect(() => frame?.onUnread(unseen), [unseen]);
  useLayoutEffect(() => {
    // On a phone, the keyboard would cover what there is to read.
    if (frame?.wantsFocus && !matchMedia("(pointer: coarse)").matches)
      box.current?.focus({ preventScroll: true });
  }, [frame?.wantsFocus]);

  function send(message: Draft): void {
    outgoing.add(message);
    toEnd();
  }

  function takeBack(message: Unsent): void {
    if (!message.press)
      changeDraft(({ text, uploads }) => ({
        text: [message.text, text].filter(Boolean).join("\n"),
        uploads: [...message.uploads, ...uploads],
      }));
    outgoing.drop([message]);
    box.current?.focus();
  }

  return (
    <div class="chat" {...files.attachments.target}>
      <Header state={conversation} hasGivenUp={trouble?.isFinal ?? false} frame={frame} />
      <div class="chat-body">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
        <div class="chat-log" role="log" aria-label="Conversation" tabIndex={0} ref={log}>
          <Transcript
            conversation={conversation}
            unsent={outgoing.messages}
            greeting={frame?.greeting ?? GREETING}
            headers={headers}
            onPress={(press, label) => send({ text: label, uploads: [], press })}
            onRetry={(message) => outgoing.retry(message)}
            onTakeBack={takeBack}
          />
        </div>
        {!isAtEnd && (
          <button type="button" class={unseen > 0 ? "chat-jump primary" : "chat-jump"} onClick={toEnd}>
            <ArrowDown />
            {unseen > 0 ? "New reply" : "Latest"}
          </button>
        )}
      </div>
      <div class="chat-foot">
        <TroubleNotice trouble={trouble} hasUnsent={heldUpBy !== undefined} />
        {conversation?.repliesNeedSignIn && !trouble && (
          <p class="notice small">
            <LogIn />
            Our team now replies in your account's chat. Sign in on this site to read it.
          </p>
        )}
        {examples.length > 0 && (
          <div class="chat-examples">
            {examples.map((text) => (
              <button
                key={text}
                type="button"
                onClick={({ detail }) => detail > 1 || send({ text, uploads: [] })}
              >
                {text}
              </button>
            ))}
          </div>
        )}
        <Composer box={box} draft={draft} onChange={changeDraft} files={files} onSend={send} />
        {frame?.onEnd && hasChatted && <EndChat credential={credential} onEnd={frame.onEnd} />}
      </div>
    </div>
  );
}
