import type { VNode } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import type { AccountName, Findings, FoundCustomer } from "../../../record-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { useLastLoaded } from "../last-loaded.ts";
import { LONGEST_SEARCH, useAfterTyping } from "./typing.ts";
import "./account-picker.css";

const SHOWN = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function detailsOf({ id, company, email, isDisabled }: FoundCustomer): string {
  return [company, email, `Customer ${id}`, isDisabled && "Disabled"].filter(Boolean).join(" · ");
}

/** A search box with the accounts that match it. The arrow keys choose one, and Enter picks it. */
export function AccountPicker({ onPick }: { onPick(account: AccountName): void }): VNode {
  const listId = useId();
  const [typed, setTyped] = useState("");
  const [sought, setSought] = useState("");
  const [active, setActive] = useState(0);
  useAfterTyping(typed.trim(), setSought);
  const { value, problem } = useLive<Findings>(`records/search${queryText({ q: sought, in: "customers" })}`);
  const found = useLastLoaded(value)?.customers;
  const accounts = found?.rows.slice(0, SHOWN) ?? [];
  const isCurrent = value !== undefined && sought === typed.trim();
  useEffect(() => setActive(0), [sought]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    const account = accounts[active];
    if (!account) return;
    if (step) setActive((active + step + accounts.length) % accounts.length);
    // The list may still be that of earlier letters, whose first account is somebody else's.
    else if (isCurrent) onPick({ id: account.id, name: account.name });
  }

  return (
    <div class="account-picker stack">
      <input
        type="text"
        // Preact's types allow this role only beside a `list`.
        list={undefined}
        // biome-ignore lint/a11y/noRedundantRoles: no `list` is rendered, so the role is not implied
        role="combobox"
        aria-label="Find an account"
        aria-autocomplete="list"
        aria-expanded={accounts.length > 0}
        aria-controls={listId}
        aria-activedescendant={accounts[active] && `${listId}-${active}`}
        placeholder="Name, company, email address or id"
        autocomplete="off"
        autofocus
        maxLength={LONGEST_SEARCH}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div
        id={listId}
        role="listbox"
        aria-label="Accounts"
        aria-busy={!isCurrent}
        hidden={accounts.length === 0}
      >
        {accounts.map((account, index) => (
          <button
            key={account.id}
            id={`${listId}-${index}`}
            type="button"
            role="option"
            class="plain"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={({ detail }) => detail < 2 && onPick({ id: account.id, name: account.name })}
          >
            <b class="one-line">{account.name}</b>
            <span class="one-line small">{detailsOf(account)}</span>
          </button>
        ))}
      </div>
      <p class="quiet small" role="status">
        {!found && !problem && "Loading…"}
        {found?.total === 0 && (sought ? "No account matches that." : "There are no accounts yet.")}
        {found &&
          found.total > SHOWN &&
          `${(found.total - SHOWN).toLocaleString()} more. Type to narrow the list.`}
      </p>
      <Problem text={problem} />
    </div>
  );
}
