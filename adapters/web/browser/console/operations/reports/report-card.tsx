import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import type { Figures, ReportView } from "../../../../operations-types.ts";
import { reasonFor } from "../../../server.ts";
import { Problem } from "../../../ui/blocks.tsx";
import { saveFile } from "../../../ui/file-fetching.ts";
import { API, useLive } from "../../api.ts";
import { LoadState } from "../../load-state.tsx";
import { Charts } from "./charts.tsx";
import type { Palette } from "./colours.ts";
import { figureInWords, labelsOf } from "./labels.ts";

function FigureTable({
  title,
  figures: { across, split, measures },
}: {
  title: string;
  figures: Figures;
}): VNode {
  const [isOpen, setOpen] = useState(false);
  const rows = labelsOf(across).flatMap((label, at) =>
    (split?.labels ?? [""]).map((kind, kindAt) => (
      <tr key={`${at} ${kindAt}`}>
        <th scope="row">{label}</th>
        {split && <th scope="row">{kind}</th>}
        {measures.map(({ name, values }) => (
          <td key={name}>{figureInWords(values[kindAt]?.[at])}</td>
        ))}
      </tr>
    )),
  );
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Figures</summary>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <section class="scrolls figure-table" aria-label={`${title}: figures`} tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th>{across.step === "week" ? "Week of" : across.name}</th>
                {split && <th>{split.name}</th>}
                {measures.map(({ name }) => (
                  <th key={name} class="number">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{rows}</tbody>
          </table>
        </section>
      )}
    </details>
  );
}

type Props = ReportView["reports"][number] & { query: string; palette: Palette };

export function ReportCard({ name, title, fileName, query, palette }: Props): VNode {
  const report = useLive<Figures>(`reports/${name}${query}`);
  const [{ isSaving, problem }, setDownload] = useState<{ isSaving?: boolean; problem?: string }>({});
  const titleId = useId();
  const figures = report.value;
  const isEmpty = figures?.measures.every(({ values }) => !values.flat().some(Boolean));
  function download({ detail: clicks }: MouseEvent): void {
    if (isSaving || clicks > 1) return;
    setDownload({ isSaving: true });
    saveFile(`${API}reports/${name}/csv${query}`, fileName, {}).then(
      () => setDownload({}),
      (error) => setDownload({ problem: reasonFor(error) }),
    );
  }
  return (
    <section class="card report" aria-labelledby={titleId}>
      <header>
        <div class="grows">
          <h2 id={titleId}>{title}</h2>
          <p class="quiet small">{figures?.grouping}</p>
        </div>
        <button
          type="button"
          class="plain"
          aria-label={`Download ${title} as CSV`}
          aria-disabled={isSaving}
          onClick={download}
        >
          <Download />
          CSV
        </button>
      </header>
      <Problem text={problem} />
      <div class="report-body">
        <LoadState {...report} />
        {isEmpty && <p class="empty">Nothing to count.</p>}
        {figures && !isEmpty && <Charts figures={figures} palette={palette} />}
      </div>
      {figures?.notes.map((note) => (
        <p key={note} class="quiet small">
          {note}
        </p>
      ))}
      {figures && !isEmpty && <FigureTable title={title} figures={figures} />}
    </section>
  );
}
