import { h, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isSamePress, type Press } from "../../../src/domain/message.ts";
import type { TraceStep } from "../../../src/domain/turn.ts";
import type { Markup, PageEntry, PagePart } from "../page-types.ts";

type OnPress = ((press: Press) => void) | undefined;

const OUTSIDE = { target: "_blank", rel: "noopener noreferrer" };

function toElement(markup: Markup): VNode | string {
  return typeof markup === "string"
    ? markup
    : (h(
        markup.tag,
        markup.href ? { href: markup.href, ...OUTSIDE } : {},
        markup.children.map(toElement),
      ) as VNode);
}

export function Table({
  title,
  columns,
  rows,
}: {
  title: string;
  columns: string[];
  rows: (VNode | string)[][];
}): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="scrolls" aria-label={title} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Part({ part, onPress }: { part: PagePart; onPress: OnPress }): VNode {
  switch (part.type) {
    case "text":
    case "mentions":
      return <p>{part.text}</p>;
    case "markup":
      return <>{toElement(part.markup)}</>;
    case "link":
      return (
        <p>
          <a href={part.url} {...OUTSIDE}>
            {part.label}
          </a>
        </p>
      );
    case "fields":
      return (
        <>
          <h4>{part.title}</h4>
          <dl>
            {part.fields.flatMap(([label, value], index) => [
              <dt key={`${index}t`}>{label}</dt>,
              <dd key={`${index}d`}>{value}</dd>,
            ])}
          </dl>
        </>
      );
    case "table":
      return (
        <>
          <h4>{part.title}</h4>
          <Table {...part} />
          {part.note && <p class="quiet">{part.note}</p>}
        </>
      );
    case "buttons":
      return (
        <div class="row">
          {part.buttons.map(({ label, press, primary }) => (
            <button
              key={label}
              type="button"
              class={primary ? "primary" : ""}
              disabled={!onPress}
              onClick={() => onPress?.(press)}
            >
              {label}
            </button>
          ))}
        </div>
      );
  }
}

function Trace({ steps }: { steps: TraceStep[] }): VNode {
  return (
    <details class="trace">
      <summary>{steps.map(({ node }) => node).join(" → ")}</summary>
      <ol>
        {steps.map(({ node, ms, decision, model, tokens, tools }, index) => (
          <li key={index}>
            <b>{node}</b> {ms} ms · {decision}
            {model && (
              <div>
                model: {model}
                {tokens ? `, ${tokens} tokens` : ""}
              </div>
            )}
            {tools.map((call, at) => (
              <div key={at}>
                <code>{call.name}</code> {call.outcome}, {call.ms} ms
              </div>
            ))}
          </li>
        ))}
      </ol>
    </details>
  );
}

function MadeFile({ name, mimeType, base64 }: NonNullable<PageEntry["file"]>): VNode {
  const address = `data:${mimeType};base64,${base64}`;
  return mimeType === "image/png" ? (
    <img
      src={address}
      alt="A chart of the table above"
      onLoad={(event) =>
        event.currentTarget.closest("article")?.matches(":last-of-type") &&
        event.currentTarget.scrollIntoView({ block: "nearest" })
      }
    />
  ) : (
    <a href={address} download={name}>
      {name}
    </a>
  );
}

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
