import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Account } from "../../../record-types.ts";
import { Problem } from "../../ui/blocks.tsx";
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
      {command.done && chosen === current && (
        <p class="quiet small" role="status">
          {command.done}
        </p>
      )}
    </form>
  );
}

export function Domains({ account: { id, domains }, onChange }: Props): VNode {
  const command = useCommand(`records/accounts/${id}`, onChange);
  const [typed, setTyped] = useState("");
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    if (typed && (await command.run({ action: "add_domain", domain: typed }))) setTyped("");
  }
  return (
    <section class="card" aria-label="Domains">
      <h2>Domains</h2>
      {domains.length === 0 && <p class="quiet">This account has no email domains.</p>}
      {domains.map((domain) => (
        <div key={domain} class="account-entry account-domain">
          <span class="one-line">{domain}</span>
          <button
            type="button"
            class="plain icon"
            aria-label={`Remove ${domain}`}
            // The second click of a double click would land on the domain that has moved up.
            onClick={({ detail }) => detail < 2 && command.run({ action: "remove_domain", domain })}
          >
            <X />
          </button>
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
      {command.done && (
        <p class="quiet small" role="status">
          {command.done}
        </p>
      )}
    </section>
  );
}
