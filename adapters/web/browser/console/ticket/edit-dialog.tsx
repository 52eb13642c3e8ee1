import type { FunctionComponent, VNode } from "preact";
import { useState } from "preact/hooks";
import { PRIORITIES } from "../../../../../src/domain/records.ts";
import type { InboxAction, InboxChoices, TicketDetail } from "../../../inbox-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { useLive } from "../api.ts";
import { useMe } from "../me.ts";
import { AccountPicker } from "../records/account-picker.tsx";
import { Choices, TypedChoice, TypeToChoose } from "./choices.tsx";
import { PRIORITY_NAMES, TURN_NAMES } from "./words.ts";

interface FormProps {
  /** Not given when several tickets are selected. */
  ticket?: TicketDetail | undefined;
  onChoose(action: InboxAction): void;
}

const SNOOZES = { "An hour": "1h", "4 hours": "4h", Tomorrow: "tomorrow", "3 days": "3d", "A week": "7d" };

function Assign({ ticket, onChoose }: FormProps): VNode {
  const { value, problem } = useLive<InboxChoices>("inbox/choices");
  const me = useMe();
  const others = value?.colleagues.filter(({ id }) => id !== me.id) ?? [];
  const people = [
    { id: me.id, label: `${me.name} (you)` },
    ...others.map(({ id, name, isAway }) => ({ id, label: isAway ? `${name} (away)` : name })),
    { id: null, label: "Nobody" },
  ];
  const options = people.map(({ id, label }) => ({
    label,
    isCurrent: ticket !== undefined && (ticket.owner?.id ?? null) === id,
    choose: () => onChoose({ name: "assign", to: id }),
  }));
  return (
    <>
      <TypeToChoose options={options} />
      <Problem text={problem} />
    </>
  );
}

function SetPriority({ ticket, onChoose }: FormProps): VNode {
  const options = PRIORITIES.toReversed().map((priority) => ({
    label: PRIORITY_NAMES[priority],
    isCurrent: ticket?.priority === priority,
    choose: () => onChoose({ name: "priority", priority }),
  }));
  return (
    <>
      <TypeToChoose options={options} />
      <p class="quiet small">The deadlines move with it.</p>
    </>
  );
}

function SetTurn({ ticket, onChoose }: FormProps): VNode {
  const options = (["us", "customer", "third_party"] as const).map((waitingOn) => ({
    label: TURN_NAMES[waitingOn],
    isCurrent: ticket?.waitingOn === waitingOn,
    choose: () => onChoose({ name: "waiting", waitingOn }),
  }));
  return (
    <>
      <TypeToChoose options={options} />
      <p class="quiet small">Deadlines rest only while the customer has the turn.</p>
    </>
  );
}

function Snooze({ ticket, onChoose }: FormProps): VNode {
  const snooze = (until: string): void => onChoose({ name: "snooze", until });
  const options = Object.entries(SNOOZES).map(([label, until]) => ({ label, choose: () => snooze(until) }));
  if (ticket?.snoozedUntil)
    options.unshift({ label: "End the snooze", choose: () => onChoose({ name: "unsnooze" }) });
  return (
    <>
      <Choices options={options} />
      <TypedChoice label="Or until" hint="Tuesday 2pm" action="Snooze" onSubmit={snooze} />
      <p class="quiet small">Times are the desk's. Deadlines still run.</p>
    </>
  );
}

function Tag({ ticket, onChoose }: FormProps): VNode {
  const { value } = useLive<InboxChoices>("inbox/choices");
  return (
    <TypedChoice
      label="Tags, with commas between them"
      hint="billing, vip"
      action="Add"
      suggestions={value?.tags.filter((tag) => !ticket?.tags.includes(tag))}
      onSubmit={(tags) => onChoose({ name: "tag", tags })}
    />
  );
}

function Merge({ ticket, onChoose }: FormProps): VNode {
  const [number, setNumber] = useState("");
  const others = ticket?.others.rows.filter(({ isResolved }) => !isResolved) ?? [];
  const options = others.map(({ id, subject }) => ({
    label: `#${id} ${subject}`,
    isCurrent: String(id) === number,
    choose: () => setNumber(String(id)),
  }));
  return (
    <>
      <p>
        {ticket ? `Ticket #${ticket.id}` : "The others"} will be closed. The ticket that stays takes over the
        messages and the people to answer. Nobody is told. This cannot be undone.
      </p>
      {options.length > 0 && <Choices options={options} />}
      <TypedChoice
        key={number}
        label="The number of the ticket that stays"
        hint="#41"
        pattern=" *#?\d{1,9} *"
        initial={number}
        action="Merge"
        onSubmit={(typed) => onChoose({ name: "merge", into: Number(typed.replace("#", "")) })}
      />
    </>
  );
}

function Link({ ticket, onChoose }: FormProps): VNode {
  const [account, setAccount] = useState<{ id: number; name: string }>();
  const guests = ticket?.guests ?? [];
  const [guest, setGuest] = useState(guests.length === 1 ? guests[0] : undefined);
  if (!guest)
    return <Choices options={guests.map((one) => ({ label: one.name, choose: () => setGuest(one) }))} />;
  if (!account) return <AccountPicker onPick={setAccount} />;
  return (
    <>
      <p>
        Whoever can write as this guest{guests.length > 1 && ` (${guest.name})`} will be able to see the
        details and tickets of <b>{account.name}</b>, and change its name, email address or phone number. Link
        them only if you are sure who they are.
      </p>
      <div class="row">
        <span class="grows" />
        <button type="button" onClick={() => setAccount(undefined)}>
          Choose another
        </button>
        <button
          type="button"
          class="primary"
          onClick={() => onChoose({ name: "link_customer", customerId: account.id, guest: guest.id })}
        >
          Link
        </button>
      </div>
    </>
  );
}

const FORMS = {
  assign: ["Assign to", Assign],
  priority: ["Priority", SetPriority],
  waiting: ["Who is it waiting on?", SetTurn],
  snooze: ["Snooze for", Snooze],
  tag: ["Add tags", Tag],
  merge: ["Merge", Merge],
  link: ["Link the guest to a customer", Link],
} satisfies Record<string, [title: string, form: FunctionComponent<FormProps>]>;

export type EditName = keyof typeof FORMS;

interface Props extends FormProps {
  name: EditName;
  problem?: string | undefined;
  onClose(): void;
}

/** Asks for what an action needs, on one ticket or on several. */
export function EditDialog({ name, problem, onClose, ...props }: Props): VNode {
  const [title, Form] = FORMS[name];
  return (
    <Dialog title={title} onClose={onClose}>
      <Form {...props} />
      <Problem text={problem} />
    </Dialog>
  );
}
