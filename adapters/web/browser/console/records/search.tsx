import { Search, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { capitalised } from "../../../../../src/domain/capitalised.ts";
import { type Findings, GROUPS, type Group } from "../../../record-types.ts";
import { Empty, Problem } from "../../ui/blocks.tsx";
import { go, hrefOf, type PageAddress, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { Pager } from "../pager.tsx";
import { ContactRow, ConversationRow, CustomerRow, Sought, TicketRow } from "./rows.tsx";
import { LONGEST_SEARCH, useAfterTyping } from "./typing.ts";

function rowsOf({
  customers,
  contacts,
  tickets,
  conversations,
}: Findings): Record<Group, VNode[] | undefined> {
  return {
    customers: customers?.rows.map((row) => <CustomerRow key={row.id} row={row} />),
    contacts: contacts?.rows.map((row) => <ContactRow key={row.id} row={row} />),
    tickets: tickets?.rows.map((row) => <TicketRow key={row.id} row={row} />),
    conversations: conversations?.rows.map((row) => <ConversationRow key={row.id} row={row} />),
  };
}

/** A group with an exact match comes first. A number after a # is most likely a ticket's. */
function inOrder(found: Findings, words: string): Group[] {
  const likeliest = /^(?:#|ticket\s)/i.test(words) ? "tickets" : null;
  const weight = (group: Group): number =>
    found[group]?.rows[0]?.isExact ? 1 + Number(group === likeliest) : 0;
  return GROUPS.filter((group) => found[group]?.total).sort((a, b) => weight(b) - weight(a));
}

function Results({ found, words, only }: { found: Findings; words: string; only: Group | undefined }): VNode {
  const groups = inOrder(found, words);
  if (groups.length === 0)
    return words ? (
      <Empty icon={SearchX} title={`Nothing matches “${words}”${only ? ` among the ${only}` : ""}`}>
        Try fewer words, the start of a word, or an id.
      </Empty>
    ) : (
      <Empty icon={Search} title={only ? `There are no ${only} yet` : "There is nothing to find yet"} />
    );
  const rows = rowsOf(found);
  return (
    <Sought.Provider value={words}>
      {groups.map((group) => {
        const list = found[group];
        if (!list) return null;
        return (
          <section key={group} class="card" aria-label={capitalised(group)}>
            <div class="row">
              <h2 class="grows">
                {capitalised(group)} <span class="badge">{list.total.toLocaleString()}</span>
              </h2>
              {!only && list.total > list.rows.length && (
                <a href={hrefOf("search", { q: words, in: group })}>Show all {group}</a>
              )}
            </div>
            <ul class="records">{rows[group]}</ul>
            {only && (
              <Pager
                of={group}
                list={list}
                hrefOf={(page) => hrefOf("search", { q: words, in: only, page })}
              />
            )}
          </section>
        );
      })}
    </Sought.Provider>
  );
}

/** The arrow keys go from the box through the results, and back. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...document.querySelectorAll<HTMLElement>("#search-box, a.record")];
  const from = stops.indexOf(event.target as HTMLElement);
  if (!step || from < 0 || event.isComposing) return;
  event.preventDefault();
  stops[from + step]?.focus();
}

export function SearchPage({ query }: PageAddress): VNode {
  const words = query.q ?? "";
  const only = GROUPS.find((group) => group === query.in);
  const [typed, setTyped] = useState(words);
  const box = useRef<HTMLInputElement>(null);
  const lastSent = useRef(words);
  // A search is too dear to repeat for every change on the desk, so only the tickets in view are followed.
  const { value, problem } = useLive<Findings>(
    `records/search${queryText({ q: words, in: only, page: query.page })}`,
    (found) => ({ tickets: found?.tickets?.rows.map(({ id }) => id) ?? [] }),
  );
  const shown = useLastLoaded(value && { found: value, words, only });

  function search(text: string): void {
    if (text === lastSent.current) return;
    lastSent.current = text;
    go(hrefOf("search", { q: text, in: only }), { replace: true });
  }
  // One letter starts a word of nearly every text, so it waits for a second, or for Enter.
  useAfterTyping(typed.trim(), (text) => /^[a-z]$/i.test(text) || search(text));
  useLayoutEffect(() => box.current?.focus(), []);
  useLayoutEffect(() => {
    // Back, Forward or a link has changed the address. What is being typed must outlive our own changes to it.
    if (words !== lastSent.current) setTyped(words);
    lastSent.current = words;
  }, [words]);

  const total = GROUPS.reduce((sum, group) => sum + (value?.[group]?.total ?? 0), 0);
  return (
    <Frame title="Search" topOn={`${only} ${query.page}`}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears keys that are pressed on the box and the links in it */}
      <div class="search-page" onKeyDown={moveFocus}>
        <search class="search-field">
          <Search />
          <input
            ref={box}
            id="search-box"
            type="search"
            aria-label="Search"
            placeholder="A name, an id, an address or any words"
            autocomplete="off"
            maxLength={LONGEST_SEARCH}
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            onKeyDown={({ key }) => key === "Enter" && search(typed.trim())}
          />
        </search>
        <nav class="search-groups" aria-label="What to search">
          {[undefined, ...GROUPS].map((group) => (
            <a
              key={group}
              href={hrefOf("search", { q: words, in: group })}
              aria-current={group === only ? "page" : undefined}
            >
              {capitalised(group ?? "all")}
            </a>
          ))}
        </nav>
        <Problem text={problem} />
        <p class={shown ? "unseen" : "quiet"} role="status">
          {value ? `${total.toLocaleString()} found` : !problem && "Searching…"}
        </p>
        {shown && (value || !problem) && (
          <div class="search-results" aria-busy={!value}>
            <Results {...shown} />
          </div>
        )}
      </div>
    </Frame>
  );
}
