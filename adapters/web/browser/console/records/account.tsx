import { Hourglass, UserRoundX } from "lucide-preact";
import type { ComponentChildren, FunctionComponent, VNode } from "preact";
import { useState } from "preact/hooks";
import { capitalised } from "../../../../../src/domain/capitalised.ts";
import type { Paged } from "../../../paged.ts";
import { type Account, AWAITS_LEAD } from "../../../record-types.ts";
import { EmailAddress, Problem } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { type Concerns, useLive } from "../api.ts";
import { announce } from "../events.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { Pager } from "../pager.tsx";
import { AccountDialog, type FormName } from "./account-dialog.tsx";
import { Domains, Owner, Tags } from "./account-fields.tsx";
import { Memory } from "./memory.tsx";
import { NotLoaded } from "./not-loaded.tsx";
import { ContactRow, ConversationRow, Standing, TicketRow } from "./rows.tsx";

interface ListProps<Row> {
  of: "tickets" | "conversations" | "contacts";
  id: number;
  query: PageAddress["query"];
  concerns: Concerns;
  Row: FunctionComponent<{ row: Row; isInAccount?: boolean }>;
  /** Beside the heading. */
  children?: ComponentChildren;
}

function List<Row extends { id: number | string }>({
  of,
  id,
  query,
  concerns,
  Row,
  children,
}: ListProps<Row>): VNode {
  const path = `records/accounts/${id}/${of}${queryText({ page: query[of] })}`;
  const { value, problem } = useLive<Paged<Row>>(path, { accounts: [id], ...concerns });
  const list = useLastLoaded(value);
  return (
    <section class="card" aria-label={capitalised(of)}>
      <div class="row">
        <h2 class="grows">
          {capitalised(of)} {list && <span class="badge">{list.total.toLocaleString()}</span>}
        </h2>
        {children}
      </div>
      <Problem text={problem} />
      {!list && !problem && <p class="quiet">Loading…</p>}
      {list?.total === 0 && <p class="quiet">This account has no {of}.</p>}
      {list && list.total > 0 && (
        <ul class="records" aria-busy={!value}>
          {list.rows.map((row) => (
            <Row key={row.id} row={row} isInAccount />
          ))}
        </ul>
      )}
      {list && (
        <Pager of={of} list={list} hrefOf={(page) => hrefOf(`customers/${id}`, { ...query, [of]: page })} />
      )}
    </section>
  );
}

function Facts({ account }: { account: Account }): VNode {
  const { id, company, email, phone, externalId, createdAt, channels } = account;
  const facts = Object.entries({
    Company: company,
    Email: email && <EmailAddress address={email} />,
    Phone: phone,
    Id: String(id),
    "External id": externalId,
    Added: <Time at={createdAt} ago />,
    Channels:
      channels.length > 0 ? channels.map(({ id, name }) => <div key={id}>{name}</div>) : "None linked",
  });
  return (
    <dl class="facts">
      {facts.flatMap(([label, value]) =>
        value ? [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{value}</dd>] : [],
      )}
    </dl>
  );
}

export function AccountPage({ name, query }: PageAddress): VNode {
  const path = `records/accounts/${encodeURIComponent(name) || "none"}`;
  const { value: account, problem } = useLive<Account>(path, { accounts: [Number(name)], decisions: true });
  const [form, setForm] = useState<FormName | null>(null);
  const [receipt, setReceipt] = useState<{ form: FormName; text: string } | null>(null);
  // What the heading's buttons have done is said at the top, which the reader may have scrolled past.
  const [changes, setChanges] = useState(0);
  if (!account) return <NotLoaded title="Account" icon={UserRoundX} among="customers" problem={problem} />;

  const { id } = account;
  /** The server's own notice may be slow, or its stream down. */
  const refresh = (): void => announce({ type: "changed", topic: "accounts", ids: [String(id)] });
  const opener = (opens: FormName, label: string, style = ""): VNode => (
    <button
      type="button"
      class={style}
      onClick={() => {
        setReceipt(null);
        setForm(opens);
      }}
    >
      {label}
    </button>
  );
  const receiptOf = (...forms: FormName[]): VNode | null =>
    receipt && forms.includes(receipt.form) ? (
      <p class="notice accent account-receipt" role="status">
        {receipt.text}
      </p>
    ) : null;

  return (
    <Frame
      title={account.name}
      topOn={changes}
      badges={<Standing {...account} />}
      controls={
        <>
          {opener("details", "Edit details")}
          {!account.approvals.some(({ changesStatus }) => changesStatus) &&
            opener("status", account.isDisabled ? "Enable" : "Disable")}
          {opener("open_ticket", "Open a ticket", "primary")}
        </>
      }
    >
      <Problem text={problem} />
      {receiptOf("details", "status", "open_ticket")}
      {account.approvals.map((approval) => (
        <p key={approval.id} class="notice caution" role="status">
          <Hourglass />
          <span>
            {approval.text} <a href="#inbox/decisions">A lead must approve this.</a>
          </span>
        </p>
      ))}
      <div class="account-columns">
        <div class="stack">
          <section class="card" aria-label="Details">
            <h2>Details</h2>
            <Facts account={account} />
            <Owner account={account} onChange={refresh} />
          </section>
          <Memory key={id} accountId={id} />
          <Tags account={account} onChange={refresh} />
          <Domains account={account} onChange={refresh} />
          <List of="contacts" id={id} query={query} concerns={{}} Row={ContactRow}>
            {opener("add_contact", "Add a contact")}
            {receiptOf("add_contact")}
          </List>
        </div>
        <div class="stack">
          <List of="tickets" id={id} query={query} concerns={{ tickets: true }} Row={TicketRow}>
            <a href={hrefOf("inbox/all", { account: id, status: "any" })}>Show in the inbox</a>
          </List>
          <List
            of="conversations"
            id={id}
            query={query}
            concerns={{ conversations: true }}
            Row={ConversationRow}
          />
        </div>
      </div>
      {form && (
        <AccountDialog
          account={account}
          form={form}
          onClose={() => setForm(null)}
          onDone={(text) => {
            setForm(null);
            // The approval has a notice of its own, which goes once it is decided.
            if (text !== AWAITS_LEAD) setReceipt({ form, text });
            if (form !== "add_contact") setChanges(changes + 1);
            refresh();
          }}
        />
      )}
    </Frame>
  );
}
