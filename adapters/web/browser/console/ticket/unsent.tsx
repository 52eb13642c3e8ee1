import { CircleAlert, Clock } from "lucide-preact";
import type { VNode } from "preact";
import { Avatar } from "../../ui/blocks.tsx";
import { useMe } from "../me.ts";
import { isWritten, useDrafts } from "./drafts.ts";
import { type Outgoing, useOutgoing } from "./outgoing.ts";

interface Props {
  message: Outgoing;
  /** The ticket, as it now is, would take it. */
  maySend: boolean;
}

function Refusal({ message, maySend }: Props): VNode {
  const { ticketId, mode, problem, to, version } = message;
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  function takeBack(): void {
    const since = drafts.of(ticketId, mode);
    const text = [message.text, since.text].filter(Boolean).join("\n");
    // Words for one person are not joined to words for another without asking whom they are for.
    const isForSame = !isWritten(since) || since.to === undefined || since.to === to;
    drafts.change(ticketId, mode, {
      text,
      files: [...message.files, ...since.files],
      version,
      to: isForSame ? to : undefined,
    });
    outgoing.remove(message);
  }
  return (
    <div class="delivery failed" role="alert">
      <CircleAlert />
      <div class="stack">
        <p>Not sent. {problem}</p>
        <div class="row">
          {maySend && (
            <button type="button" onClick={() => outgoing.sendAgain(message)}>
              Send anyway
            </button>
          )}
          <button type="button" onClick={takeBack}>
            Put it back in the box
          </button>
          <button type="button" class="plain" onClick={() => outgoing.remove(message)}>
            Discard
          </button>
        </div>
      </div>
    </div>
  );
}

/** It cannot be taken back, since the server may have it already. */
function Waiting(): VNode {
  return (
    <p class="delivery failed" role="alert">
      <CircleAlert />
      <span>
        Not sent yet: the server cannot be reached. It goes by itself when the server is back.{" "}
        <button type="button" class="link" onClick={useOutgoing().flush}>
          Try now
        </button>
      </span>
    </p>
  );
}

/** A reply or a note that the server has not taken. */
export function UnsentMessage({ message, maySend }: Props): VNode {
  const { name } = useMe();
  return (
    <article class={`said unsent ${message.mode}`}>
      <Avatar name={name} isStaff />
      <div class="line byline">
        <b>{name}</b>
      </div>
      <div class="words" dir="auto">
        <p>{message.text}</p>
        {message.files.map((file) => (
          <p key={file.id} class="small">
            Attached: {file.name}
          </p>
        ))}
      </div>
      {message.state === "sending" && (
        <p class="delivery">
          <Clock />
          Sending…
        </p>
      )}
      {message.state === "waiting" && <Waiting />}
      {message.state === "refused" && <Refusal message={message} maySend={maySend} />}
    </article>
  );
}
