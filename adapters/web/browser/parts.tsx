import { h, type VNode } from "preact";
import type { Press } from "../../../src/domain/message.ts";
import type { TraceStep } from "../../../src/domain/turn.ts";
import type { Markup, PageEntry, PagePart } from "../page-types.ts";

// The parts of a message, as every page draws them.

export type OnPress = ((press: Press) => void) | undefined;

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

export function Part({ part, onPress }: { part: PagePart; onPress: OnPress }): VNode {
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
          <dl class="facts">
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

export function Trace({ steps }: { steps: TraceStep[] }): VNode {
  return (
    <details class="trace">
      <summary>How this came about</summary>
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

export function MadeFile({ name, mimeType, base64 }: NonNullable<PageEntry["file"]>): VNode {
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
