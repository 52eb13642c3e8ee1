import type { VNode } from "preact";
import type { DecisionPage } from "../../../inbox-types.ts";
import { Empty, Problem } from "../../ui/blocks.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { List } from "../inbox/list.tsx";
import type { ListPaneProps } from "../inbox/views.ts";
import { Pager } from "../pager.tsx";

const KINDS = {
  approval: "A change for a lead to approve",
  draft: "The bot's draft",
  topic: "A topic for a lead to decide",
};

function DecisionSummary({ kind, title, asker, askedAt }: DecisionPage["rows"][number]): VNode {
  return (
    <>
      <span class="line">
        <b class="one-line grows">{asker}</b>
        <span class="quiet small">
          <Time at={askedAt} ago />
        </span>
      </span>
      <span class="one-line">{title}</span>
      <span class="line">
        <span class="badge">{KINDS[kind]}</span>
      </span>
    </>
  );
}

export function DecisionList({ view, query, open, hrefWith }: ListPaneProps): VNode {
  const path = `inbox/decisions${queryText({ page: query.page })}`;
  const { value: page, problem } = useLive<DecisionPage>(path, { decisions: true });
  return (
    <>
      <div class="list-head alone">
        <h1>{view.label}</h1>
        <span class="quiet">{page?.total}</span>
      </div>
      {page ? (
        <List
          key={path}
          rows={page.rows}
          keyOf={({ key }) => key}
          openKey={open}
          hrefOf={hrefWith}
          draw={DecisionSummary}
          empty={<Empty icon={view.icon} title={view.nothing} />}
        />
      ) : (
        <div class="list padded">
          <Problem text={problem} />
        </div>
      )}
      {page && (
        <Pager of="approvals" list={page} hrefOf={(number) => hrefOf("inbox/decisions", { page: number })} />
      )}
    </>
  );
}
