import { Lock, PenLine, Reply, SendHorizontal } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TicketDetail } from "../../../inbox-types.ts";
import { AttachButton, AttachedFiles } from "../../ui/attach.tsx";
import { Problem } from "../../ui/blocks.tsx";
import { useAttachments } from "../../ui/use-attachments.ts";
import { API, personHeaders } from "../api.ts";
import { useMe } from "../me.ts";
import { useShortcuts } from "../shortcuts.ts";
import { recipientOf, whyNoReply } from "./addressing.ts";
import { useAnswering, useTellAnswering } from "./answering.ts";
import { type Draft, isWritten, type Mode, useDrafts } from "./drafts.ts";
import { useOutgoing } from "./outgoing.ts";
import { OwnerWarning, RecipientChoice } from "./recipient.tsx";
import { Suggestion } from "./suggestion.tsx";
import "./composer.css";

interface BoxProps {
  ticket: TicketDetail;
  mode: Mode;
  /** The box takes the focus each time that this grows. */
  focusRequests: number;
}

function Box({ ticket, mode, focusRequests }: BoxProps): VNode {
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const tellAnswering = useTellAnswering(ticket.id);
  const box = useRef<HTMLTextAreaElement>(null);
  const [problem, setProblem] = useState<string | null>(null);
  const draft = drafts.of(ticket.id, mode);
  const isReply = mode === "reply";
  const to = recipientOf(ticket, draft.to);

  function write(change: Partial<Draft>): void {
    const before = drafts.of(ticket.id, mode);
    // The version is that of the first key, so that what happens while one writes stops the reply.
    const version = isWritten(before) ? before.version : ticket.version;
    drafts.change(ticket.id, mode, { version, ...change });
    if (isReply) tellAnswering(isWritten(drafts.of(ticket.id, mode)));
    setProblem(null);
  }
  const attachments = useAttachments({
    path: `${API}files`,
    headers: personHeaders,
    draft: `${useMe().id} ${mode} ${ticket.id}`,
    uploads: draft.files,
    onChange: (change) => write({ files: change(drafts.of(ticket.id, mode).files) }),
  });

  function submit(event: Event): void {
    event.preventDefault();
    const written = drafts.of(ticket.id, mode);
    const unaddressed = to === undefined ? "Choose whom this reply is for." : null;
    const obstacle = attachments.notReady ?? (isReply ? (whyNoReply(ticket) ?? unaddressed) : null);
    setProblem(obstacle);
    if (obstacle || !isWritten(written)) return;
    // A note reaches no customer, so it is not held up by what has happened in plain sight.
    const version = (isReply && written.version) || ticket.version;
    outgoing.add({ ...written, to, version, mode, ticketId: ticket.id });
    write({ text: "", files: [], to: undefined });
    // What is typed next would otherwise be taken for shortcuts.
    box.current?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(event);
    if (event.key === "Escape") box.current?.blur();
  }
  useLayoutEffect(() => {
    if (focusRequests > 0) box.current?.focus();
  }, [focusRequests]);

  return (
    <form onSubmit={submit} {...attachments.target}>
      <Problem text={problem} />
      {isReply ? (
        <RecipientChoice ticket={ticket} to={to} onChoose={(id) => write({ to: id })} />
      ) : (
        <p class="audience small">Only staff can read this. It is sent to nobody.</p>
      )}
      {isReply && <OwnerWarning ticket={ticket} />}
      <textarea
        ref={box}
        aria-label={isReply ? "Your reply" : "Your note"}
        placeholder={isReply ? "Write to the customer…" : "Write a note for your colleagues…"}
        rows={3}
        dir="auto"
        value={draft.text}
        onInput={(event) => write({ text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <AttachedFiles attachments={attachments} />
      <div class="line">
        <AttachButton attachments={attachments} />
        <span class="grows" />
        <span class="small key-hint">Ctrl Enter</span>
        <button type="submit" class={isReply ? "primary" : "add-note"}>
          {isReply ? <SendHorizontal /> : <Lock />}
          {isReply ? "Send reply" : "Add note"}
        </button>
      </div>
    </form>
  );
}

export function Composer({ ticket }: { ticket: TicketDetail }): VNode {
  const drafts = useDrafts();
  const colleagues = useAnswering(ticket.id);
  const hasDraft = (mode: Mode): boolean => isWritten(drafts.of(ticket.id, mode));
  const startsOnNote = !hasDraft("reply") && (hasDraft("note") || whyNoReply(ticket) !== null);
  // Only the writer changes it, so that words which were begun as a note can never go on as a reply.
  const [{ mode, focusRequests }, setBox] = useState({
    mode: (startsOnNote ? "note" : "reply") as Mode,
    focusRequests: 0,
  });
  const begin = (next: Mode): void => setBox({ mode: next, focusRequests: focusRequests + 1 });
  useShortcuts({ reply: () => begin("reply"), note: () => begin("note") });

  const tab = (name: Mode, label: string, icon: VNode): VNode => (
    <button type="button" class="plain" aria-pressed={mode === name} onClick={() => begin(name)}>
      {icon}
      {label}
      {mode !== name && hasDraft(name) && <span class="dot" role="img" aria-label="has a draft" />}
    </button>
  );
  return (
    <>
      {!hasDraft("reply") && <Suggestion ticket={ticket} onEdit={() => begin("reply")} />}
      <div class={`desk-composer ${mode}`}>
        <div class="line modes">
          {tab("reply", "Reply", <Reply />)}
          {tab("note", "Note", <Lock />)}
          <span class="grows" />
          <span class="answering" role="status">
            {colleagues.length > 0 && (
              <span class="badge accent">
                <PenLine />
                <span class="one-line">
                  {colleagues.join(" and ")} {colleagues.length > 1 ? "are" : "is"} answering
                </span>
              </span>
            )}
          </span>
        </div>
        <Box key={mode} ticket={ticket} mode={mode} focusRequests={focusRequests} />
      </div>
    </>
  );
}
