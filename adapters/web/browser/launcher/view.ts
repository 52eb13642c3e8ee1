import styles from "./launcher.css?inline";
import type { Settings } from "./settings.ts";

const SVG = "http://www.w3.org/2000/svg";
const SHAPES = {
  chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  down: "M6 10l6 6 6-6",
  close: "M6 6l12 12M18 6L6 18",
};

/** The button and the panel, in a shadow tree, where the site's styles cannot reach. */
export interface View {
  host: HTMLElement;
  launcher: HTMLElement;
  panel: HTMLElement;
  /** Stands in for the chat until that is ready. */
  cover: HTMLElement;
  close: HTMLElement;
  /** Puts it on the page. */
  mount(): void;
  draw(state: { isOpen: boolean; isReady: boolean; unread: number }): void;
  sayUnreachable(): void;
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function icon(shape: string): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", shape);
  return svg;
}

function inShadow(...children: HTMLElement[]): HTMLElement {
  const host = document.createElement("deskhand-chat");
  const shadow = host.attachShadow({ mode: "open" });
  // A strict content policy refuses a style element, but not a sheet that a script makes.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(...children);
  return host;
}

export function createView({ label, side, colours }: Settings): View {
  const [chatIcon, downIcon] = [icon(SHAPES.chat), icon(SHAPES.down)];
  const count = element("b", "count");
  const launcher = element(
    "button",
    `launcher ${side}`,
    chatIcon,
    downIcon,
    element("span", "", label),
    count,
  );
  const close = element("button", "", icon(SHAPES.close));
  close.setAttribute("aria-label", "Close");
  const words = element("p", "words", "Connecting…");
  words.setAttribute("role", "status");
  const cover = element("div", "cover", element("div", "bar", element("b", "", label), close), words);
  cover.tabIndex = -1;
  const panel = element("div", `panel ${side}`, cover);
  if (colours)
    for (const { style } of [launcher, panel]) {
      style.setProperty("--accent", colours.accent);
      style.setProperty("--on-accent", colours.onAccent);
    }

  const layer = element("div", "layer", launcher, panel);
  const host = inShadow(layer);

  return {
    host,
    launcher,
    panel,
    cover,
    close,
    mount() {
      document.body.append(host);
      // A transform or a filter on the body makes what is fixed scroll with it, except in the top layer.
      if (!("showPopover" in layer)) return;
      layer.popover = "manual";
      layer.showPopover();
    },
    draw({ isOpen, isReady, unread }) {
      const hasNews = unread > 0 && !isOpen;
      launcher.setAttribute("aria-label", hasNews ? `${label} · new reply` : label);
      launcher.setAttribute("aria-expanded", String(isOpen));
      count.hidden = !hasNews;
      count.textContent = unread > 9 ? "9+" : String(unread);
      chatIcon.toggleAttribute("hidden", isOpen);
      downIcon.toggleAttribute("hidden", !isOpen);
      panel.classList.toggle("open", isOpen);
      panel.classList.toggle("ready", isReady);
    },
    sayUnreachable() {
      // A screen reader would say it again at each try.
      if (words.querySelector("b")) return;
      words.replaceChildren(
        element("b", "", "We can't reach support just now"),
        "We will keep trying, and the chat will open here.",
      );
    },
  };
}
