import type { SiteState } from "../chat/site.ts";

const LONGEST_GREETING = 500;

/** What the site has set on its tag. */
export interface Settings extends Pick<SiteState, "label" | "greeting" | "colours"> {
  /** Deskhand's. */
  origin: string;
  side: string;
}

function ignore(data: DOMStringMap, name: string, rule: string): undefined {
  console.warn(`Deskhand chat: data-${name}="${data[name]}" is ignored. It must be ${rule}.`);
}

/** Black or white goes on it, whichever has the greater contrast. */
function readColours(data: DOMStringMap): Settings["colours"] {
  const name = "colour" in data ? "colour" : "color";
  const given = data[name];
  if (given === undefined) return undefined;
  const pen = document.createElement("canvas").getContext("2d");
  if (!pen) return undefined;
  // A canvas reads every way to write a colour, and keeps its last when it is given none.
  pen.fillStyle = "transparent";
  pen.fillStyle = given;
  pen.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
  if (alpha < 250) return ignore(data, name, "a solid colour, such as #0a7d55");
  const linear = (level: number): number => ((level / 255 + 0.055) / 1.055) ** 2.4;
  const luminance = 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
  return { accent: `rgb(${red} ${green} ${blue})`, onAccent: luminance > 0.179 ? "#000" : "#fff" };
}

function readGreeting(data: DOMStringMap): string | undefined {
  const given = data.greeting?.trim();
  if (given === undefined || (given && given.length <= LONGEST_GREETING)) return given;
  return ignore(data, "greeting", `1 to ${LONGEST_GREETING} characters`);
}

function readSide(data: DOMStringMap): string | undefined {
  const given = data.position?.trim().toLowerCase() ?? "right";
  return /^(?:bottom[- ])?(left|right)$/.exec(given)?.[1] ?? ignore(data, "position", "left or right");
}

export function readSettings({ src, dataset }: HTMLScriptElement): Settings {
  return {
    origin: new URL(src).origin,
    label: dataset.label?.trim() || "Support",
    colours: readColours(dataset),
    greeting: readGreeting(dataset),
    side: readSide(dataset) ?? "right",
  };
}
