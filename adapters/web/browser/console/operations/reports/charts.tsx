import type { VNode } from "preact";
import type { Figures } from "../../../../operations-types.ts";
import { colourAt, coloursOf, type Palette } from "./colours.ts";
import { figureInWords, labelsOf } from "./labels.ts";
import "./charts.css";

// Charts are laid out by the browser, so their labels are ordinary text at any width and follow the page's colours.

const MOST_TICKS = 4;
const MOST_DATES = 5;
const MOST_MONTHS = 4;

interface Series {
  name: string;
  colour: string;
  values: (number | null)[];
}

interface Props {
  across: Figures["across"];
  shape: Figures["shape"];
  series: Series[];
}

const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;

function totalAt(series: Series[], at: number): number {
  return series.reduce((sum, { values }) => sum + (values[at] ?? 0), 0);
}

function highest({ across, shape, series }: Props): number {
  const heights =
    shape === "stacked"
      ? across.labels.map((_, at) => totalAt(series, at))
      : series.flatMap(({ values }) => values);
  return Math.max(1, ...heights.map((height) => height ?? 0));
}

function tooltip(label: string, series: Series[], at: number): string {
  return [label, ...series.map(({ name, values }) => `${name}: ${figureInWords(values[at])}`)].join("\n");
}

/** Round figures from the top of the axis down to 0. */
function ticksUpTo(most: number): number[] {
  const power = Math.max(1, 10 ** Math.floor(Math.log10(most / MOST_TICKS)));
  const step = [1, 2, 5].map((one) => one * power).find((one) => one * MOST_TICKS >= most) ?? 10 * power;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, at) => at * step).reverse();
}

/** The steps that get a date: evenly apart, and clear of both edges. */
function datedSteps(steps: number, most: number): number[] {
  const gap = Math.ceil(steps / most);
  const count = Math.floor(steps / gap);
  const first = Math.floor((steps - 1 - (count - 1) * gap) / 2);
  return Array.from({ length: count }, (_, at) => first + at * gap);
}

/** A step with no figure has no dot, and the line passes on to the next that has one. */
function Lines({ series, top }: { series: Series[]; top: number }): VNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 100 100" preserveAspectRatio="none">
      {series.map(({ name, colour, values }) => {
        const points = values.flatMap((value, at) =>
          value === null ? [] : `${(100 * (at + 0.5)) / values.length},${100 - (100 * value) / top}`,
        );
        return (
          <g key={name} style={{ stroke: colour }}>
            <polyline points={points.join(" ")} />
            <path d={points.map((point) => `M${point}h0`).join("")} />
          </g>
        );
      })}
    </svg>
  );
}

function OverTime(props: Props): VNode {
  const { across, shape, series } = props;
  const ticks = ticksUpTo(highest(props));
  const [top = 1] = ticks;
  const dates = labelsOf(across, { isShort: true });
  const dated = datedSteps(dates.length, across.step === "month" ? MOST_MONTHS : MOST_DATES);
  return (
    <div class="time-chart">
      <div class="ticks">
        {ticks.map((tick) => (
          <span key={tick}>{tick.toLocaleString([], { notation: "compact" })}</span>
        ))}
      </div>
      <div class="plot">
        <div class="rules">
          {ticks.map((tick) => (
            <i key={tick} />
          ))}
        </div>
        {shape === "lines" && <Lines series={series} top={top} />}
        {labelsOf(across).map((label, at) => (
          <div key={label} class="step" title={tooltip(label, series, at)}>
            <div class={`bars ${shape}`}>
              {shape !== "lines" &&
                series.map(({ name, colour, values }) => (
                  <i key={name} style={{ background: colour, height: percent(values[at] ?? 0, top) }} />
                ))}
            </div>
            {dated.includes(at) && <span>{dates[at]}</span>}
          </div>
        ))}
      </div>
    </div>
  );
}

function ByName(props: Props): VNode {
  const { across, shape, series } = props;
  const top = highest(props);
  const tracks = shape === "stacked" ? [series] : series.map((one) => [one]);
  return (
    <div class="name-chart">
      {across.labels.map((label, at) => (
        <div key={at} title={tooltip(label, series, at)}>
          <span class="name">{label}</span>
          <div>
            {tracks.map((track) => (
              <div key={track[0]?.name} class="track">
                {track.map(({ name, colour, values }) => (
                  <i key={name} style={{ background: colour, width: percent(values[at] ?? 0, top) }} />
                ))}
                <span>{figureInWords(shape === "stacked" ? totalAt(track, at) : track[0]?.values[at])}</span>
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}

function Chart({ caption, ...props }: Props & { caption: string | null }): VNode {
  const { across, series } = props;
  const hasLegend = series.length > 1 || series[0]?.name !== caption;
  return (
    <figure class="chart">
      <figcaption>
        {caption && <span class="quiet">{caption}</span>}
        {hasLegend &&
          series.map(({ name, colour }) => (
            <span key={name}>
              <i style={{ background: colour }} />
              {name}
            </span>
          ))}
      </figcaption>
      <div role="img" aria-label="A chart of the figures below">
        {across.step ? <OverTime {...props} /> : <ByName {...props} />}
      </div>
    </figure>
  );
}

/** The colours are the groups', with a chart for each measure. With no groups, they are the measures'. */
export function Charts({ figures, palette }: { figures: Figures; palette: Palette }): VNode {
  const { across, split, measures, shape } = figures;
  const drawn = measures.filter(({ isDrawn }) => isDrawn);
  if (!split) {
    const series = drawn.map(({ name, values: [values = []] }, at) => ({
      name,
      values,
      colour: colourAt(at),
    }));
    return (
      <Chart caption={drawn.length === 1 ? (drawn[0]?.name ?? null) : null} {...{ across, shape, series }} />
    );
  }
  const colours = coloursOf(split.labels, palette);
  return (
    <>
      {drawn.map(({ name: caption, values }) => {
        const series = split.labels.map((name, at) => ({
          name,
          values: values[at] ?? [],
          colour: colours[at] ?? colourAt(0),
        }));
        return <Chart key={caption} {...{ caption, across, shape, series }} />;
      })}
    </>
  );
}
