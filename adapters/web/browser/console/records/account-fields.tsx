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

export function Domains({ account: { id, domains }, onChange }: Props): VNode {
  const command = useCommand(`records/accounts/${id}`, onChange);
  const [typed, setTyped] = useState("");
  // A removed domain keeps its row, or a second click would land on the one that had moved up.
  const [removed, setRemoved] = useState<string[]>([]);
  const listed = [...new Set([...domains, ...removed])].sort();
  function remove(domain: string): void {
    setRemoved([...removed, domain]);
    void command.run({ action: "remove_domain", domain });
  }
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    if (typed && (await command.run({ action: "add_domain", domain: typed }))) setTyped("");
  }
  return (
    <section class="card" aria-label="Domains">
      <h2>Domains</h2>
      {listed.length === 0 && <p class="quiet">This account has no email domains.</p>}
      {listed.map((domain) => (
        <div key={domain} class="account-entry account-domain">
          {domains.includes(domain) ? (
            <>
              <span class="one-line">{domain}</span>
              <button
                type="button"
                class="plain icon"
                aria-label={`Remove ${domain}`}
                onClick={() => remove(domain)}
              >
                <X />
              </button>
            </>
          ) : (
            <s class="one-line quiet">{domain}</s>
          )}
        </div>
      ))}
      <form class="account-entry" onSubmit={add}>
        <input
          aria-label="New domain"
          placeholder="acme.com"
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
