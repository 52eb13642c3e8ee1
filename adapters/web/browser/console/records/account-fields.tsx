import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Account } from "../../../record-types.ts";
import { Done, Problem } from "../../ui/blocks.tsx";
import { useCommand } from "../api.ts";

// What is changed in place on an account's page.

interface Props {
  account: Account;
  onChange(): void;
}

const NOBODY = "";

export function Owner({ account: { id, owner, colleagues }, onChange }: Props): VNode {
  const command = useCommand(`records/accounts/${id}`, onChange);
  const current = owner ? (owner.id ?? owner.name) : NOBODY;
  // Saved by a button, since the arrow keys change a closed list's value at every step.
  const [choice, setChoice] = useState({ from: current, to: current });
  const chosen = choice.from === current ? choice.to : current;
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void command.run({ action: "owner", owner: chosen || null });
      }}
    >
      <div class="account-entry">
        <label class="field">
          <span>Owner</span>
          <select
            value={chosen}
            onChange={({ currentTarget }) => setChoice({ from: current, to: currentTarget.value })}
          >
            <option value={NOBODY}>Nobody</option>
            {owner && !colleagues.some((one) => one.id === current) && (
              <option value={current}>{owner.name}</option>
            )}
            {colleagues.map((one) => (
              <option key={one.id} value={one.id}>
                {one.name}
              </option>
            ))}
          </select>
        </label>
        {chosen !== current && (
          <button type="submit" class="primary" aria-disabled={command.isBusy}>
            Save
          </button>
        )}
      </div>
      <Problem text={command.problem} />
      {chosen === current && <Done text={command.done} />}
    </form>
  );
}

interface ListProps extends Props {
  /** The heading, and what one of them is called. */
  title: string;
  noun: string;
  items: string[];
  whenEmpty: string;
  example: string;
  requestTo(change: "add" | "remove", item: string): object;
}

function EditedList({
  account,
  onChange,
  title,
  noun,
  items,
  whenEmpty,
  example,
  requestTo,
}: ListProps): VNode {
  const command = useCommand(`records/accounts/${account.id}`, onChange);
  const [typed, setTyped] = useState("");
  // A removed item keeps its row, or a second click would land on the one that had moved up.
  const [removed, setRemoved] = useState<string[]>([]);
  const listed = [...new Set([...items, ...removed])].sort();
  function remove(item: string): void {
    setRemoved([...removed, item]);
    void command.run(requestTo("remove", item));
  }
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    if (typed && (await command.run(requestTo("add", typed)))) setTyped("");
  }
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {listed.length === 0 && <p class="quiet">{whenEmpty}</p>}
      {listed.map((item) => (
        <div key={item} class="account-entry account-item">
          {items.includes(item) ? (
            <>
              <span class="one-line">{item}</span>
              <button
                type="button"
                class="plain icon"
                aria-label={`Remove ${item}`}
                onClick={() => remove(item)}
              >
                <X />
              </button>
            </>
          ) : (
            <s class="one-line quiet">{item}</s>
          )}
        </div>
      ))}
      <form class="account-entry" onSubmit={add}>
        <input
          aria-label={`New ${noun}`}
          placeholder={example}
          autocapitalize="none"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <button type="submit" aria-disabled={command.isBusy}>
          Add
        </button>
      </form>
      <Problem text={command.problem} />
      <Done text={command.done} />
    </section>
  );
}

export function Domains(props: Props): VNode {
  return (
    <EditedList
      {...props}
      title="Domains"
      noun="domain"
      items={props.account.domains}
      whenEmpty="This account has no email domains."
      example="acme.com"
      requestTo={(change, domain) => ({ action: `${change}_domain`, domain })}
    />
  );
}

export function Tags(props: Props): VNode {
  return (
    <EditedList
      {...props}
      title="Tags"
      noun="tag"
      items={props.account.tags}
      whenEmpty="This account has no tags. An announcement can go to all that have one."
      example="beta"
      requestTo={(change, tags) => ({ action: change === "add" ? "tag_account" : "untag_account", tags })}
    />
  );
}
