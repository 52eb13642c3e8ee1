import { BarChart, LineChart, PieChart } from "echarts/charts";
import { GridComponent, LegendComponent, TitleComponent } from "echarts/components";
import { type EChartsCoreOption, init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { truncate } from "../../../src/domain/text.ts";
import { drawSvgAsPng } from "../../../src/infra/png.ts";
import { cellText } from "../cells.ts";
import { COLOURS } from "./colours.ts";
import { FONT_FAMILY, fontsFor } from "./fonts.ts";
import type { Chart } from "./spec.ts";

// Some chats show an image of at most 1,024 pixels a side.
const WIDTH = 960;
const BAR_ROOM = 17;

use([BarChart, LineChart, PieChart, GridComponent, LegendComponent, TitleComponent, SVGRenderer]);

const short = (label: string): string => truncate(label.replace(/\s+/g, " "), 30);

/** Names read best beside a bar that lies down. */
function liesDown({ type, isOverTime, labels }: Chart): boolean {
  return type === "bar" && !isOverTime && (labels.length > 8 || labels.some(({ length }) => length > 14));
}

function pie({ labels, series: [only] }: Chart): EChartsCoreOption {
  const data = labels.map((name, index) => ({ name, value: only?.values[index] ?? 0 }));
  const formatter = ({ name, value }: (typeof data)[number]): string => `${short(name)}: ${cellText(value)}`;
  return {
    series: [
      {
        type: "pie",
        radius: ["32%", "62%"],
        center: ["50%", "56%"],
        data,
        label: { formatter, fontSize: 14, overflow: "none" },
      },
    ],
  };
}

function axes(chart: Chart): EChartsCoreOption {
  const { type, labels, series, measure, stacks, isOverTime } = chart;
  const isLying = liesDown(chart);
  const isWhole = series.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)));
  const names = {
    type: "category",
    data: labels,
    inverse: isLying,
    axisLabel: {
      formatter: short,
      margin: isLying ? 12 : 10,
      ...(isOverTime && labels.length > 8 ? { rotate: 35 } : type === "bar" && { interval: 0 }),
    },
  };
  const amounts = {
    type: "value",
    name: measure,
    nameLocation: "middle",
    nameGap: isLying ? 28 : 48,
    ...(isWhole && { minInterval: 1 }),
  };
  const label = {
    show: series.length === 1 && (isLying || labels.length <= 20),
    position: isLying ? "right" : "top",
    formatter: ({ value }: { value: number }) => cellText(value),
  };
  return {
    grid: {
      top: chart.title ? 84 : 24,
      left: isLying ? 40 + 7.5 * Math.max(...labels.map((name) => short(name).length)) : 90,
      right: 56,
      bottom: series.length > 4 ? 130 : series.length > 1 ? 104 : 72,
    },
    legend: { show: series.length > 1, bottom: 8, itemGap: 28, formatter: short },
    xAxis: isLying ? amounts : names,
    yAxis: isLying ? names : amounts,
    series: series.map(({ name, values }) => ({
      type,
      name,
      data: values,
      label,
      barMaxWidth: 64,
      showSymbol: labels.length <= 60,
      ...(stacks && type === "bar" && { stack: "total" }),
    })),
  };
}

export function drawSvg(chart: Chart, scheme: "light" | "dark", width = WIDTH): string {
  const height = Math.max(0.6 * width, liesDown(chart) ? 170 + BAR_ROOM * chart.labels.length : 0);
  const canvas = init(null, scheme === "dark" ? "dark" : null, {
    renderer: "svg",
    ssr: true,
    width,
    height,
  });
  canvas.setOption({
    animation: false,
    backgroundColor: "transparent",
    color: COLOURS,
    textStyle: { fontFamily: `${FONT_FAMILY}, sans-serif` },
    title: {
      text: truncate(chart.title, 100),
      subtext: chart.note,
      left: 24,
      top: 18,
      textStyle: { fontSize: 16, fontWeight: "normal" },
    },
    ...(chart.type === "pie" ? pie(chart) : axes(chart)),
  });
  const svg = canvas.renderToSVGString();
  canvas.dispose();
  return svg;
}

export async function drawPng(chart: Chart, font: string | undefined): Promise<Buffer> {
  const svg = drawSvg(chart, "light");
  const { png } = drawSvgAsPng(svg, {
    background: "#fff",
    font: { fontBuffers: await fontsFor(svg, font), defaultFontFamily: FONT_FAMILY },
  });
  return png;
}
