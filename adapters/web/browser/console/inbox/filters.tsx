import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { InboxChoices, InboxQuery } from "../../../inbox-types.ts";
import { Dialog } from "../../ui/dialog.tsx";
import type { Query } from "../address.ts";
import { useLive } from "../api.ts";
import { useEvents } from "../events.ts";
import { AccountPicker } from "../records/account-picker.tsx";
import { PRIORITY_NAMES } from "../ticket/words.ts";

const SORT_NAMES: Record<InboxQuery["sort"], string> = {
  pressing: "Most pressing",
  newest: "Newest",
  oldest: "Oldest",
  updated: "Last changed",
  priority: "Priority",
};
const STATUS_NAMES: Record<InboxQuery["status"], string> = {
  open: "Open",
  resolved: "Resolved",
  any: "Open or resolved",
};

export const FILTERS = ["account", "tag", "priority", "assignee", "status"];

interface Props {
  query: Record<string, string>;
  onChange(change: Query): void;
}

interface ChoiceProps extends Props {
  name: string;
  label: string;
  /** The first is what it is when the address does not say. */
  options: [value: string, label: string][];
}

function Choice({ name, label, options, query, onChange }: ChoiceProps): VNode {
  const usual = options[0]?.[0];
  const chosen = query[name] ?? usual;
  return (
    <select
      aria-label={label}
      class={chosen === usual ? "chip" : "chip is-set"}
      value={chosen}
      onChange={({ currentTarget: { value } }) => onChange({ [name]: value === usual ? null : value })}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
      {!options.some(([value]) => value === chosen) && <option value={chosen}>{chosen}</option>}
    </select>
  );
}

export function Sort(props: Props): VNode {
  return <Choice {...props} name="sort" label="Sort by" options={Object.entries(SORT_NAMES)} />;
}

interface FilterProps extends Props {
  accountName: string | null | undefined;
  hasStatus: boolean;
}

export function Filters({ accountName, hasStatus, ...props }: FilterProps): VNode {
  const { value: choices, reload } = useLive<InboxChoices>("inbox/choices");
  // They are loaded again only when they are about to be used, since most changes add no tag and no colleague.
  const isStale = useRef(false);
  useEvents((event) => {
    if (event.type === "changed" && ["tickets", "desk"].includes(event.topic)) isStale.current = true;
  });
  function refresh(): void {
    if (isStale.current) reload();
    isStale.current = false;
  }
  const [isPicking, setPicking] = useState(false);
  const tags = choices?.tags.map((tag): [string, string] => [tag, tag]) ?? [];
  const people = choices?.assignees.map(({ id, name }): [string, string] => [id, name]) ?? [];
  function pick({ id }: { id: number }): void {
    setPicking(false);
    props.onChange({ account: id });
  }
  return (
    <fieldset class="filters" aria-label="Filters" onPointerEnter={refresh} onFocusIn={refresh}>
      {hasStatus && <Choice {...props} name="status" label="Status" options={Object.entries(STATUS_NAMES)} />}
      {props.query.account ? (
        <button
          type="button"
          class="chip is-set"
          title="Show every account"
          onClick={() => props.onChange({ account: null })}
        >
          <span class="one-line">{accountName ?? "One account"}</span>
          <X />
        </button>
      ) : (
        <button type="button" class="chip" onClick={() => setPicking(true)}>
          Account
        </button>
      )}
      <Choice {...props} name="tag" label="Tag" options={[["", "Tag"], ...tags]} />
      <Choice
        {...props}
        name="priority"
        label="Priority"
        options={[["", "Priority"], ...Object.entries(PRIORITY_NAMES)]}
      />
      <Choice
        {...props}
        name="assignee"
        label="Assignee"
        options={[["", "Assignee"], ["nobody", "Nobody"], ...people]}
      />
      {isPicking && (
        <Dialog title="Show one account's tickets" onClose={() => setPicking(false)}>
          <AccountPicker onPick={pick} />
        </Dialog>
      )}
    </fieldset>
  );
}
