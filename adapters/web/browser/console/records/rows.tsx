import { MessagesSquare } from "lucide-preact";
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { matchesIn } from "../../../../../src/domain/search-marks.ts";
import type {
  FoundContact,
  FoundConversation,
  FoundCustomer,
  FoundTicket,
  Quotation,
} from "../../../record-types.ts";
import { Avatar } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";

/** The words that the rows inside it mark. */
export const Sought = createContext("");

function Marked({ text }: { text: string }): VNode {
  const pieces: ComponentChildren[] = [];
  let from = 0;
  for (const [start, end] of matchesIn(text, useContext(Sought))) {
    pieces.push(text.slice(from, start), <mark>{text.slice(start, end)}</mark>);
    from = end;
  }
  return (
    <bdi>
      {pieces}
      {text.slice(from)}
    </bdi>
  );
}

function Details({ of }: { of: (string | null | undefined)[] }): VNode | null {
  const text = [...new Set(of.filter(Boolean))].join(" · ");
  if (!text) return null;
  return (
    <span class="quiet small">
      <Marked text={text} />
    </span>
  );
}

function Said({ said }: { said: Quotation | null }): VNode | null {
  if (!said) return null;
  return (
    <span class="record-quotation">
      <span class="quiet small">
        <bdi>{said.author}</bdi>, <Time at={said.at} />
      </span>{" "}
      <Marked text={said.text} />
    </span>
  );
}

interface RowProps {
  href?: string | undefined;
  lead: VNode;
  title: string;
  side?: ComponentChildren;
  children: ComponentChildren;
}

function Row({ href, lead, title, side, children }: RowProps): VNode {
  const contents = (
    <>
      {lead}
      <span class="record-text">
        <span class="record-title">
          <Marked text={title} />
        </span>
        {children}
      </span>
      {side && <span class="record-side small quiet">{side}</span>}
    </>
  );
  return (
    <li>
      {href ? (
        <a class="record" href={href}>
          {contents}
        </a>
      ) : (
        <div class="record">{contents}</div>
      )}
    </li>
  );
}

export function Standing({ tier, isDisabled }: Pick<FoundCustomer, "tier" | "isDisabled">): VNode {
  return (
    <>
      <span class="badge record-tier">{tier.replaceAll("_", " ")}</span>
      {isDisabled && <span class="badge alarm">Disabled</span>}
    </>
  );
}

export function CustomerRow({ row }: { row: FoundCustomer }): VNode {
  const { id, name, company, email, phone, why } = row;
  return (
    <Row href={`#customers/${id}`} lead={<Avatar name={name} />} title={name} side={<Standing {...row} />}>
      <Details of={[company, email, phone, `Customer ${id}`, why]} />
    </Row>
  );
}

/** `isInAccount` is for the account's own page, where a row need not name it. */
interface Listed<Found> {
  row: Found;
  isInAccount?: boolean;
}

export function ContactRow({ row, isInAccount }: Listed<FoundContact>): VNode {
  const [title = "", ...others] = [row.name, row.email, row.phone].filter((text) => text !== null);
  return (
    <Row
      href={isInAccount ? undefined : `#customers/${row.account.id}`}
      lead={<Avatar name={title} />}
      title={title}
    >
      <Details of={[...others, isInAccount ? null : `Contact of ${row.account.name}`, row.why]} />
    </Row>
  );
}

export function TicketRow({ row, isInAccount }: Listed<FoundTicket>): VNode {
  const { id, subject, asker, state, isResolved, isUrgent, openedAt, said, why } = row;
  const account = isInAccount ? null : row.account;
  const side = (
    <>
      {isUrgent && !isResolved && <span class="badge alarm">High priority</span>}
      <span class={isResolved ? "badge good" : "badge"}>{state}</span>
      <Time at={openedAt} ago />
    </>
  );
  return (
    <Row
      href={`#tickets/${id}`}
      lead={<span class="record-number quiet">#{id}</span>}
      title={subject}
      side={side}
    >
      <Details of={[asker, account?.name, account?.company, why]} />
      <Said said={said} />
    </Row>
  );
}

export function ConversationRow({ row }: Listed<FoundConversation>): VNode {
  const { id, startedBy, where, lastAt, said, why } = row;
  const icon = (
    <span class="avatar">
      <MessagesSquare />
    </span>
  );
  return (
    <Row href={`#conversations/${id}`} lead={icon} title={startedBy} side={<Time at={lastAt} ago />}>
      <Details of={[where, why]} />
      <Said said={said} />
    </Row>
  );
}
