import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MODES } from "../../../../../src/domain/modes.ts";
import type { Listing } from "../../../page-types.ts";
import { Table } from "../../parts.tsx";
import { useLoaded } from "../../server.ts";
import { type Act, useAction } from "./actions.tsx";

type Row = Listing["rows"][number];

interface Props {
  path: string;
  everyMs?: number;
  /** A row's cells, where they hold a control. */
  cellsOf?(row: Row, act: Act): (VNode | string)[];
}

function linked({ cells: [first = "", ...others], opens }: Row): (VNode | string)[] {
  return [
    opens ? (
      <a key="open" href={`#${opens}`}>
        {first}
      </a>
    ) : (
      first
    ),
    ...others,
  ];
}

export function Listings({ path, everyMs, cellsOf = linked }: Props): VNode {
  const { value, problem, reload } = useLoaded<Listing[]>(`/console/api/${path}`, everyMs);
  const [said, act] = useAction(`/console/api/${path}`, reload);
  return (
    <>
      <p class={problem ? "problem" : "quiet"} role="status">
        {problem ?? (value ? said : "Loading…")}
      </p>
      <div class={value?.some(({ chart }) => chart) ? "cards charts" : "cards"}>
        {value?.map(({ title, columns, rows, chart }) => {
          const table =
            rows.length > 0 ? (
              <Table title={title} columns={columns} rows={rows.map((row) => cellsOf(row, act))} />
            ) : (
              <p class="quiet">None.</p>
            );
          return (
            <section key={title} class="card">
              <h2>{title}</h2>
              {chart && <img src={chart} alt="A chart of the figures below" />}
              {chart ? (
                <details>
                  <summary>Figures</summary>
                  {table}
                </details>
              ) : (
                table
              )}
            </section>
          );
        })}
      </div>
    </>
  );
}

export function Search(): VNode {
  const [words, setWords] = useState("");
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    setWords(String(new FormData(event.currentTarget).get("words")));
  }
  return (
    <>
      <form class="row" onSubmit={submit}>
        <input
          class="grows"
          type="search"
          name="words"
          aria-label="Search"
          placeholder="A name, an address, a ticket's number or any words"
        />
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      <Listings path={`search?q=${encodeURIComponent(words)}`} />
    </>
  );
}

export function Failures(): VNode {
  const cellsOf: Props["cellsOf"] = ({ id, cells: [what = "", ...others] }, act) => [
    id ? (
      <span key="what">
        <button type="button" onClick={() => act({ id })}>
          Retry
        </button>{" "}
        {what}
      </span>
    ) : (
      what
    ),
    ...others,
  ];
  return <Listings path="failures" everyMs={5000} cellsOf={cellsOf} />;
}

export function Channels(): VNode {
  const cellsOf: Props["cellsOf"] = ({ id, cells: [name = "", customer = "", mode] }, act) => [
    name,
    customer,
    <select
      key="mode"
      aria-label={`Mode of ${name}`}
      value={mode}
      onChange={(event) => act({ id, mode: event.currentTarget.value })}
    >
      {MODES.map((one) => (
        <option key={one} value={one}>
          {one}
        </option>
      ))}
    </select>,
  ];
  return <Listings path="channels" cellsOf={cellsOf} />;
}
