import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AccountMemory, RememberedItem } from "../../../memory-types.ts";
import { Done, Problem } from "../../ui/blocks.tsx";
import { useQuestion } from "../../ui/question.tsx";
import { Time } from "../../ui/time.tsx";
import { useCommand, useLive } from "../api.ts";

const MATTERS_AT_FIRST = 5;
const ASKED_BESIDE_TICKET = 3;

function pathOf(accountId: number): string {
  return `records/accounts/${accountId}/memory`;
}

function Items({
  items,
  onDelete,
}: {
  items: RememberedItem[];
  onDelete?(item: RememberedItem): void;
}): VNode {
  return (
    <ul class="remembered">
      {items.map((item) => (
        <li key={item.key} class="remembered-item">
          <div>
            <p>
              <bdi>{item.words}</bdi>
            </p>
            <p class="quiet small">
              {item.source} · <Time at={item.at} ago />
            </p>
          </div>
          {onDelete && (
            <button
              type="button"
              class="plain icon"
              aria-label={`Delete “${item.words}”`}
              onClick={() => onDelete(item)}
            >
              <Trash2 />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** On an account's page. */
export function Memory({ accountId }: { accountId: number }): VNode {
  const path = pathOf(accountId);
  const { value, problem, reload } = useLive<AccountMemory>(path, { accounts: [accountId], tickets: true });
  const command = useCommand(path, reload);
  const { ask, dialog } = useQuestion();
  const [typed, setTyped] = useState("");
  const [showsAll, setShowsAll] = useState(false);

  async function pin(event: Event): Promise<void> {
    event.preventDefault();
    if (typed.trim() && (await command.run({ action: "remember", text: typed }))) setTyped("");
  }
  async function remove({ key, words }: RememberedItem): Promise<void> {
    const lines = [`“${words}”`, "It will not be recalled again. Tickets and transcripts stay on record."];
    if (await ask({ title: "Delete from memory?", lines, yes: "Delete" }))
      await command.run({ action: "forget", item: key });
  }

  return (
    <section class="card" aria-label="Memory">
      <h2>Memory</h2>
      <Problem text={problem} />
      {!value && !problem && <p class="quiet">Loading…</p>}
      {value && (
        <>
          <h3>Pinned notes</h3>
          {value.notes.length === 0 && (
            <p class="quiet">None yet. Only staff see them, here and on its tickets.</p>
          )}
          <Items items={value.notes} onDelete={remove} />
          <form class="account-entry" onSubmit={pin}>
            <input
              aria-label="New note"
              placeholder="Self-hosted on 4.2"
              value={typed}
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
            <button type="submit" aria-disabled={command.isBusy}>
              Pin
            </button>
          </form>
          <Problem text={command.problem} />
          <Done text={command.done} />
          <h3>Earlier matters</h3>
          {value.matters.length === 0 && (
            <p class="quiet">The bot remembers no question or ticket of this account.</p>
          )}
          <Items
            items={showsAll ? value.matters : value.matters.slice(0, MATTERS_AT_FIRST)}
            onDelete={remove}
          />
          {!showsAll && value.matters.length > MATTERS_AT_FIRST && (
            <button type="button" onClick={() => setShowsAll(true)}>
              Show {value.matters.length - MATTERS_AT_FIRST} more
            </button>
          )}
        </>
      )}
      {dialog}
    </section>
  );
}

/** Beside a ticket, whose pane lists the account's other tickets itself. */
export function MemoryBesideTicket({ accountId }: { accountId: number }): VNode {
  const { value } = useLive<AccountMemory>(pathOf(accountId), { accounts: [accountId] });
  const lists = Object.entries({
    "Pinned notes": value?.notes ?? [],
    "Asked before":
      value?.matters.filter(({ ticketId }) => ticketId === null).slice(0, ASKED_BESIDE_TICKET) ?? [],
  });
  return (
    <>
      {lists
        .filter(([, items]) => items.length > 0)
        .map(([title, items]) => (
          <section key={title} aria-label={title}>
            <h3>{title}</h3>
            <Items items={items} />
          </section>
        ))}
    </>
  );
}
