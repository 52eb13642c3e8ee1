import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isSamePress } from "../../../src/domain/message.ts";
import type { PageEntry, PagePart } from "../page-types.ts";
import { MadeFile, type OnPress, Part, Trace } from "./parts.tsx";

function isUsedUp(part: PagePart, since: PageEntry[]): boolean {
  return (
    part.type === "buttons" &&
    since.some(({ press }) => press && part.buttons.some((button) => isSamePress(button.press, press)))
  );
}

interface TranscriptProps {
  entries: PageEntry[];
  /** The start of an answer that is still being written. */
  writing?: PagePart | undefined;
  onPress?: OnPress;
}

/** With `onPress` it is the asker's own view; without, it is staff's, which names each writer. */
export function Transcript({ entries, writing, onPress }: TranscriptProps): VNode {
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => log.current?.scrollTo({ top: log.current.scrollHeight }),
    [entries.at(-1)?.id, entries.at(-1)?.isPending, writing],
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div class="transcript" role="log" aria-label="Conversation" tabIndex={0} ref={log}>
      {entries.map(({ id, sender, senderName, body, file, reason, trace }, place) => (
        <article key={id} class={sender ? "asker" : "bot"}>
          {sender && !onPress && (
            <div class="by" title={sender}>
              {senderName ?? sender}
              {reason ? ` · ${reason}` : ""}
            </div>
          )}
          {file ? (
            <MadeFile {...file} />
          ) : (
            body.map((part, index) => (
              <Part
                key={index}
                part={part}
                onPress={isUsedUp(part, entries.slice(place)) ? undefined : onPress}
              />
            ))
          )}
          {trace && trace.length > 0 && <Trace steps={trace} />}
        </article>
      ))}
      {writing && (
        // A screen reader would read it again each time that it grows. It reads the whole answer when that comes.
        <article class="bot writing" aria-hidden="true">
          <Part part={writing} onPress={undefined} />
        </article>
      )}
      {(writing || entries.some(({ isPending }) => isPending)) && <p class="quiet">Working on it…</p>}
    </div>
  );
}
