import { RefreshCw } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { REPORT_GROUPS, REPORT_STEPS, type ReportView } from "../../../../operations-types.ts";
import { type PageAddress, queryText } from "../../address.ts";
import { useLive } from "../../api.ts";
import { Frame } from "../../frame.tsx";
import { LoadState } from "../../load-state.tsx";
import { choose, PeriodPicker, periodInWords, periodQuery, Select } from "../period.tsx";
import type { Palette } from "./colours.ts";
import { Headlines } from "./headlines.tsx";
import { ReportCard } from "./report-card.tsx";
import "./reports.css";

/** Reports are costly, so they are worked out when asked for, and not at each change to a ticket. */
export function Reports(address: PageAddress): VNode {
  const { per = "", by = "" } = address.query;
  const query = queryText({ ...periodQuery(address), per, by });
  const view = useLive<ReportView>(`reports/view${query}`);
  const palette = useMemo((): Palette => new Map(), [address.query.by]);
  const [round, setRound] = useState(0);
  const { value } = view;
  function refresh(): void {
    view.reload();
    setRound(round + 1);
  }
  return (
    <Frame
      title="Reports"
      controls={
        <button type="button" onClick={refresh}>
          <RefreshCw />
          Refresh
        </button>
      }
      about={value ? periodInWords(value.period) : "The same figures that the bot gives in chat."}
    >
      <div class="view-choices">
        <PeriodPicker address={address} shown={value?.period} />
        <Select
          label="Step"
          value={per}
          options={{ "": "To suit the period", ...REPORT_STEPS }}
          onChoose={(one) => choose(address, { per: one })}
        />
        <Select
          label="Group by"
          value={by}
          options={{ "": "Nothing", ...REPORT_GROUPS }}
          onChoose={(one) => choose(address, { by: one })}
        />
      </div>
      <LoadState {...view} />
      {value?.note && <p class="notice">{value.note}</p>}
      {value && (
        <div key={round} class="reports">
          <Headlines query={queryText(periodQuery(address))} />
          {value.reports.map((report) => (
            <ReportCard key={report.name} {...report} query={query} palette={palette} />
          ))}
        </div>
      )}
    </Frame>
  );
}
