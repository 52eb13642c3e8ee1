import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { type Account, AWAITS_LEAD } from "../../../record-types.ts";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { useCommand } from "../api.ts";
import { useMe } from "../me.ts";
import { useDrafts } from "../ticket/drafts.ts";

export type FormName = "details" | "status" | "open_ticket" | "add_contact";

type Fields = Record<string, unknown>;

interface Form {
  title: string;
  submit: string;
  fields: VNode;
  /** What is sent, if that is not simply what was typed. */
  request?(typed: Fields): Fields;
}

const DETAILS = [
  { name: "name", label: "Name", inputMode: "text" },
  { name: "email", label: "Email address", inputMode: "email" },
  { name: "phone", label: "Phone number", inputMode: "tel" },
] as const;

function DetailFields({ of }: { of?: Account }): VNode {
  return (
    <>
      {DETAILS.map(({ name, label, inputMode }) => (
        <label key={name} class="field">
          <span>{label}</span>
          <input
            name={name}
            inputMode={inputMode}
            defaultValue={of?.[name] ?? ""}
            autocomplete="off"
            autofocus={name === "name"}
          />
        </label>
      ))}
    </>
  );
}

function TicketFields({ draft, onDraft }: { draft: string; onDraft(text: string): void }): VNode {
  const [priority, setPriority] = useState("medium");
  return (
    <>
      <label class="field">
        <span>What is the problem?</span>
        <textarea
          name="issue"
          rows={5}
          autofocus
          value={draft}
          onInput={({ currentTarget }) => onDraft(currentTarget.value)}
        />
      </label>
      <label class="field">
        <span>Priority</span>
        <select
          name="priority"
          value={priority}
          onChange={({ currentTarget }) => setPriority(currentTarget.value)}
        >
          <option value="low">Low</option>
          <option value="medium">Medium</option>
          <option value="high">High</option>
        </select>
      </label>
      <p class="quiet small">The customer can see that there is a ticket, but not these words.</p>
    </>
  );
}

function statusForm({ name, isDisabled }: Account, isLead: boolean): Form {
  const verb = isDisabled ? "Enable" : "Disable";
  return {
    title: `${verb} the account of ${name}?`,
    submit: isLead ? `${verb} the account` : "Ask a lead",
    fields: <p>{isLead ? "Its tickets and conversations are kept." : AWAITS_LEAD}</p>,
    request: () => ({ status: isDisabled ? "active" : "disabled" }),
  };
}

function detailsForm(account: Account): Form {
  return {
    title: "Edit details",
    submit: "Save",
    fields: <DetailFields of={account} />,
    // A field that was left alone must not undo a colleague's change to it.
    request: (typed) =>
      Object.fromEntries(
        DETAILS.flatMap(({ name }) => (typed[name] === (account[name] ?? "") ? [] : [[name, typed[name]]])),
      ),
  };
}

interface Props {
  account: Account;
  form: FormName;
  onClose(): void;
  onDone(receipt: string): void;
}

export function AccountDialog({ account: latest, form, onClose, onDone }: Props): VNode {
  // As it was when the dialog opened, so that the question does not change under its reader.
  const [account] = useState(latest);
  const me = useMe();
  const command = useCommand(`records/accounts/${account.id}`);
  const drafts = useDrafts();
  const subject = `new ticket for ${account.id}`;
  const setDraft = (text: string): void => drafts.change(subject, "note", { text });
  const forms: Record<FormName, Form> = {
    details: detailsForm(account),
    status: statusForm(account, me.role === "lead"),
    add_contact: { title: "Add a contact", submit: "Add the contact", fields: <DetailFields /> },
    open_ticket: {
      title: `Open a ticket for ${account.name}`,
      submit: "Open the ticket",
      fields: <TicketFields draft={drafts.of(subject, "note").text} onDraft={setDraft} />,
    },
  };
  const { title, submit, fields, request = (typed) => typed } = forms[form];
  useLayoutEffect(() => {
    if (!command.done) return;
    if (form === "open_ticket") setDraft("");
    onDone(command.done);
  }, [command.done]);

  return (
    <Dialog title={title} onClose={onClose}>
      <DialogForm
        yes={submit}
        problem={command.problem}
        isBusy={command.isBusy}
        startsOnCancel={form === "status"}
        onSubmit={(typed) => command.run({ action: form, ...request(typed) })}
        onCancel={onClose}
      >
        {fields}
      </DialogForm>
    </Dialog>
  );
}
