import { CircleAlert } from "lucide-preact";
import type { VNode } from "preact";
import { isSamePress, type Press } from "../../../../src/domain/message.ts";
import type { ChatEntry } from "../../chat-types.ts";
import type { PagePart } from "../../page-types.ts";
import { MadeFile, Part, Trace } from "../parts.tsx";
import { Files } from "../ui/files.tsx";
import type { Unsent } from "./outgoing.ts";

interface EntryProps {
  entry: ChatEntry;
  headers: Record<string, string>;
  /** Those made since this entry, which use up its buttons. */
  pressed: Press[];
  onPress(press: Press, label: string): void;
}

export function EntryBody({ entry, headers, pressed, onPress }: EntryProps): VNode {
  const { body, staff, file, files = [], isOnlyFiles, trace } = entry;
  const parts = isOnlyFiles ? [] : body.slice(staff?.name ? 1 : 0);

  function pressOn(part: PagePart): ((press: Press) => void) | undefined {
    const buttons = part.type === "buttons" ? part.buttons : [];
    const labelOf = (press: Press): string | undefined =>
      buttons.find((button) => isSamePress(button.press, press))?.label;
    return pressed.some(labelOf) ? undefined : (press) => onPress(press, labelOf(press) ?? "");
  }

  return (
    <>
      {parts.length > 0 && (
        <div class="chat-bubble words" dir="auto">
          {file ? (
            <MadeFile {...file} />
          ) : (
            parts.map((part, index) => <Part key={index} part={part} onPress={pressOn(part)} />)
          )}
        </div>
      )}
      <Files files={files} headers={headers} />
      {trace && trace.length > 0 && <Trace steps={trace} />}
    </>
  );
}

interface UnsentProps {
  message: Unsent;
  onRetry(message: Unsent): void;
  onTakeBack(message: Unsent): void;
}

export function UnsentBody({ message, onRetry, onTakeBack }: UnsentProps): VNode {
  const { text, uploads, state, problem, isRefused } = message;
  const files = uploads.map(({ name, bytes }) => ({ name, bytes, url: null, isImage: false, problem: null }));
  // One that is on its way may arrive, so it cannot be taken back.
  const isBusy = state === "sending";
  return (
    <>
      {text && (
        <div class="chat-bubble words" dir="auto">
          <p>{text}</p>
        </div>
      )}
      <Files files={files} />
      {problem && (
        <div class="chat-failure small">
          {isRefused ? (
            <p role="alert">
              <CircleAlert /> Not sent. {problem.text}
            </p>
          ) : (
            <span>Not sent yet</span>
          )}
          <button
            type="button"
            class="link"
            aria-disabled={isBusy}
            onClick={() => isBusy || onRetry(message)}
          >
            Retry
          </button>
          <button
            type="button"
            class="link"
            aria-disabled={isBusy}
            onClick={() => isBusy || onTakeBack(message)}
          >
            Take back
          </button>
        </div>
      )}
    </>
  );
}
