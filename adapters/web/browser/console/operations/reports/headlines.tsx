import type { VNode } from "preact";
import type { ReportTotal } from "../../../../operations-types.ts";
import { useLive } from "../../api.ts";
import { figureInWords } from "./labels.ts";

interface Props {
  label: string;
  path: string;
  unit?: string;
}

function Headline({ label, path, unit = "" }: Props): VNode {
  const { value, problem } = useLive<ReportTotal>(path);
  const figure = value?.total === null ? "None" : value && `${figureInWords(value.total)} ${unit}`.trim();
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd class={figure ? "figure" : "figure quiet"}>{figure ?? (problem ? "Unknown" : "…")}</dd>
    </div>
  );
}

export function Headlines({ query }: { query: string }): VNode {
  const total = (report: string): string => `reports/${report}/total${query}`;
  return (
    <dl class="tiles">
      <Headline label="Opened" path={total("opened")} />
      <Headline label="Resolved" path={total("resolved")} />
      <Headline label="Median first response" path={total("first-response")} unit="min" />
      <Headline label="Deadlines missed" path={total("deadlines")} />
    </dl>
  );
}
