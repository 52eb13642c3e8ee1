// Puts the chat on a site. It runs in a frame, and its button in a shadow tree, where the site's styles cannot reach.
// This is one file with no imports, since it is served as it is.
/** @typedef {import("../chat/site.ts").FromSite} FromSite */
/** @typedef {import("../chat/site.ts").SiteState} SiteState */
/** @typedef {import("../chat/site.ts").ToSite} ToSite */
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { origin } = new URL(script.src);
  const label = script.dataset.label?.trim() || "Support";
  const OPEN_CHAT = "#support-chat";
  const REPLY_EXPECTED_MS = 7 * 86_400_000;
  const LONGEST_GREETING = 500;
  /** A frame also loads when it holds the browser's error page. Ours says that it is ready, and soon. */
  const READY_AFTER_LOAD_MS = 1000;
  const LOAD_WITHIN_MS = 30_000;
  const RETRY_MS = { open: 2000, closed: 30_000 };

  // The site's settings.

  /** @param {string} name @param {string} rule @returns {undefined} */
  function ignore(name, rule) {
    console.warn(`Deskhand chat: data-${name}="${script.dataset[name]}" is ignored. It must be ${rule}.`);
  }

  /** Black or white goes on it, whichever has the greater contrast. @returns {SiteState["colours"]} */
  function readColours() {
    const name = "colour" in script.dataset ? "colour" : "color";
    const given = script.dataset[name];
    const pen = given === undefined ? null : document.createElement("canvas").getContext("2d");
    if (given === undefined || !pen) return undefined;
    // A canvas reads every way to write a colour, and keeps its last when it is given none.
    pen.fillStyle = "transparent";
    pen.fillStyle = given;
    pen.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
    if (alpha < 250) return ignore(name, "a solid colour, such as #0a7d55");
    const linear = (/** @type {number} */ level) => ((level / 255 + 0.055) / 1.055) ** 2.4;
    const luminance = 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
    return { accent: `rgb(${red} ${green} ${blue})`, onAccent: luminance > 0.179 ? "#000" : "#fff" };
  }

  /** @returns {string | undefined} */
  function readGreeting() {
    const given = script.dataset.greeting?.trim();
    if (given === undefined || (given && given.length <= LONGEST_GREETING)) return given;
    return ignore("greeting", `1 to ${LONGEST_GREETING} characters`);
  }

  /** @returns {string | undefined} */
  function readSide() {
    const given = script.dataset.position?.trim().toLowerCase() ?? "right";
    return /^(?:bottom[- ])?(left|right)$/.exec(given)?.[1] ?? ignore("position", "left or right");
  }

  const colours = readColours();
  const greeting = readGreeting();
  const side = readSide() ?? "right";

  // What outlasts the page is in the site's storage, since browsers often deny a frame its own.

  /** Holds what the storage will not take, until the page is left. @type {Record<string, string>} */
  const unstored = {};

  /** @param {string} start @returns {Record<string, string>} */
  function storedUnder(start) {
    /** @type {Record<string, string>} */
    const found = {};
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(start)) found[key] = localStorage[key];
    } catch {
      // It is denied.
    }
    for (const [key, value] of Object.entries(unstored)) if (key.startsWith(start)) found[key] = value;
    return found;
  }

  /** @param {string} key @returns {string | undefined} */
  function stored(key) {
    return storedUnder(key)[key];
  }

  /** Undefined removes it. @param {string} key @param {string | undefined} value @returns {void} */
  function store(key, value) {
    delete unstored[key];
    try {
      if (value === undefined) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
    } catch {
      if (value !== undefined) unstored[key] = value;
    }
  }

  /** @param {string} person @returns {string} */
  function shelfOf(person) {
    return `deskhand:${encodeURIComponent(`${origin} ${person}`)}:`;
  }

  /** @param {string} person @returns {Record<string, unknown>} */
  function keptFor(person) {
    const shelf = shelfOf(person);
    const read = Object.entries(storedUnder(shelf)).flatMap(([key, value]) => {
      try {
        return [[key.slice(shelf.length), JSON.parse(value)]];
      } catch {
        return [];
      }
    });
    return Object.fromEntries(read);
  }

  // Who the visitor is.

  /** Whose draft is whose. A token is new on each page, but names the same customer. @returns {string} */
  function currentPerson() {
    const { token } = script.dataset;
    if (!token) return "guest";
    try {
      const payload = token.split(".")[1] ?? "";
      const { sub, external_id } = JSON.parse(atob(payload.replaceAll("-", "+").replaceAll("_", "/")));
      if (external_id || sub) return external_id ? `external ${external_id}` : `customer ${sub}`;
    } catch {
      // The chat will say what is wrong with it.
    }
    return `token ${token.slice(-16)}`;
  }

  /** @returns {string} */
  function guestCredential() {
    const fresh = [...crypto.getRandomValues(new Uint8Array(32))]
      .map((byte) => byte.toString(16).padStart(2, "0"))
      .join("");
    const secret = stored("deskhandGuest") ?? fresh;
    store("deskhandGuest", secret);
    return `guest.${secret}`;
  }

  // The button and the panel.

  // Of two rules that are both important, a shadow tree's wins over the site's.
  const STYLES = `
    :host { all: initial !important; display: contents !important; }
    :host::before, :host::after { display: none !important; }
    * { box-sizing: border-box; }
    [hidden] { display: none !important; }
    .launcher, .panel {
      --accent: ${colours?.accent ?? "#3451d1"}; --on-accent: ${colours?.onAccent ?? "#fff"};
      position: fixed; z-index: 2147483000; ${side}: 20px; font: 15px / 1.5 system-ui, sans-serif; direction: ltr;
    }
    button { display: flex; align-items: center; justify-content: center; border: 0; color: inherit; cursor: pointer; }
    button:focus-visible { outline: 2px solid #fff; box-shadow: 0 0 0 4px #171c26; }
    svg { flex: none; width: 22px; height: 22px; fill: none; stroke: currentcolor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
    .launcher {
      bottom: 20px; gap: 8px; height: 52px; max-width: calc(100vw - 40px); padding: 0 22px 0 18px; border-radius: 26px;
      background: var(--accent); color: var(--on-accent); font-weight: 600; box-shadow: 0 1px 3px #0003, 0 6px 24px #0003;
    }
    .launcher:hover { filter: brightness(0.94); }
    .launcher > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .launcher[aria-expanded="true"] { width: 52px; padding: 0; }
    .launcher[aria-expanded="true"] > span { display: none; }
    .count {
      position: absolute; top: -5px; right: -3px; min-width: 22px; padding: 0 5px; border: 2px solid #fff; border-radius: 11px;
      background: #b42318; color: #fff; font-size: 12px; line-height: 18px;
    }
    .panel {
      bottom: 84px; width: min(400px, 100vw - 40px); height: min(680px, 100dvh - 104px); overflow: hidden; border-radius: 16px;
      background: #fff; color: #171c26; box-shadow: 0 0 0 1px #8883, 0 12px 48px #0004; color-scheme: light dark;
    }
    .panel:not(.open), .panel:not(.ready) > iframe { visibility: hidden; }
    .panel.ready > .cover { display: none; }
    iframe, .cover { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; }
    .cover { display: flex; flex-direction: column; outline: 0; }
    .bar {
      display: flex; align-items: center; justify-content: space-between; height: 68px; padding: 0 12px 0 20px;
      background: var(--accent); color: var(--on-accent); font-size: 16px;
    }
    .bar > button { width: 38px; height: 38px; padding: 0; border-radius: 8px; background: none; }
    .words { margin: auto; padding: 32px; text-align: center; }
    .words > b { display: block; margin-bottom: 4px; }
    @media (prefers-color-scheme: dark) { .panel { background: #181b22; color: #e7e9ee; } }
    @media (prefers-reduced-motion: no-preference) { .panel.open { animation: rise 0.16s ease-out; } }
    @keyframes rise { from { opacity: 0; translate: 0 8px; } }
    @media (max-width: 520px), (max-height: 480px) {
      .panel { inset: 0; width: 100vw; height: 100dvh; border-radius: 0; }
      .launcher[aria-expanded="true"] { display: none; }
    }
    @media print { .launcher, .panel { display: none; } }`;
  const SHAPES = {
    chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
    down: "M6 10l6 6 6-6",
    close: "M6 6l12 12M18 6L6 18",
  };

  /** @param {string} tag @param {string} className @param {(Node | string)[]} children @returns {HTMLElement} */
  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  /** @param {string} shape @returns {SVGElement} */
  function icon(shape) {
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.ariaHidden = "true";
    svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", shape);
    return svg;
  }

  const [chatIcon, downIcon] = [icon(SHAPES.chat), icon(SHAPES.down)];
  const count = element("b", "count");
  const launcher = element("button", "launcher", chatIcon, downIcon, element("span", "", label), count);
  const close = Object.assign(element("button", "", icon(SHAPES.close)), { ariaLabel: "Close" });
  const words = Object.assign(element("p", "words", "Connecting…"), { role: "status" });
  /** Stands in for the chat until that is ready. */
  const cover = element("div", "cover", element("div", "bar", element("b", "", label), close), words);
  cover.tabIndex = -1;
  const panel = element("div", "panel", cover);
  const host = document.createElement("deskhand-chat");
  const shadow = host.attachShadow({ mode: "open" });
  // A strict content policy refuses a style element, but not a sheet that a script makes.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(launcher, panel);

  /** @type {HTMLIFrameElement | undefined} */
  let frame;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let person = currentPerson();
  let unread = 0;
  let isOpen = false;
  let isReady = false;

  /** @returns {void} */
  function draw() {
    const hasNews = unread > 0 && !isOpen;
    launcher.ariaLabel = hasNews ? `${label} · new reply` : label;
    launcher.ariaExpanded = String(isOpen);
    count.hidden = !hasNews;
    count.textContent = unread > 9 ? "9+" : String(unread);
    chatIcon.toggleAttribute("hidden", isOpen);
    downIcon.toggleAttribute("hidden", !isOpen);
    panel.classList.toggle("open", isOpen);
    panel.classList.toggle("ready", isReady);
  }

  /** @param {FromSite} message @returns {void} */
  function tell(message) {
    if (isReady) frame?.contentWindow?.postMessage(message, origin);
  }

  /** The credential goes by message, so that it stands in no address and no log. @returns {void} */
  function tellState() {
    if (!isReady) return;
    // Here, so that a credential never goes with another person's messages.
    if (person !== currentPerson()) return onToken();
    const credential = script.dataset.token || guestCredential();
    const page = location.origin + location.pathname;
    tell({ credential, label, isOpen, person, kept: keptFor(person), page, greeting, colours });
  }

  /** @returns {void} */
  function load() {
    clearTimeout(timer);
    frame?.remove();
    isReady = false;
    frame = Object.assign(document.createElement("iframe"), { title: label, src: `${origin}/chat` });
    frame.addEventListener("load", () => {
      clearTimeout(timer);
      if (!isReady) timer = setTimeout(retryLater, READY_AFTER_LOAD_MS);
    });
    timer = setTimeout(retryLater, LOAD_WITHIN_MS);
    panel.append(frame);
  }

  /** @returns {void} */
  function retryLater() {
    if (!words.querySelector("b"))
      words.replaceChildren(
        element("b", "", "We can't reach support just now"),
        "The chat will open here by itself as soon as we can.",
      );
    timer = setTimeout(load, isOpen ? RETRY_MS.open : RETRY_MS.closed);
  }

  /** Only someone who has chatted lately can have a reply waiting. For everyone else, nothing loads until they ask. @returns {void} */
  function loadIfExpected() {
    const kept = keptFor(person);
    // The first release kept the time of the last reply that was seen.
    const chattedAt = Number(kept.chattedAt ?? Date.parse(stored("deskhandSeen") ?? ""));
    const hasUnsent = Object.keys(kept).some((name) => name.startsWith("unsent:"));
    if (!frame && (hasUnsent || Date.now() - chattedAt < REPLY_EXPECTED_MS)) load();
  }

  /** @param {boolean} opens @returns {void} */
  function show(opens) {
    isOpen = opens;
    if (isOpen && !isReady) load();
    draw();
    (isOpen ? (isReady && frame) || cover : launcher).focus();
    tellState();
  }

  /** @returns {void} */
  function onToken() {
    if (person !== currentPerson()) unread = 0;
    person = currentPerson();
    draw();
    tellState();
    if (host.isConnected) loadIfExpected();
  }

  /** @param {ToSite} message @returns {void} */
  function onMessage(message) {
    if (message === "close") return show(false);
    if (message === "ready") {
      clearTimeout(timer);
      const hadFocus = cover.contains(shadow.activeElement);
      isReady = true;
      draw();
      if (hadFocus) frame?.focus();
      tellState();
    } else if ("keep" in message) {
      // It may be a late word from the chat of someone who has just signed out, and is then still theirs.
      const shelf = shelfOf(message.person);
      store(shelf + message.keep, JSON.stringify(message.value));
      if (message.keep.startsWith("unsent:")) store(`${shelf}chattedAt`, String(Date.now()));
    } else if (message.person === person) {
      unread = message.unread;
      if (unread > 0) store(`${shelfOf(person)}chattedAt`, String(Date.now()));
      draw();
    }
  }

  /** A mail's link ends so. @returns {void} */
  function openIfLinked() {
    if (location.hash !== OPEN_CHAT) return;
    history.replaceState(history.state, "", location.pathname + location.search);
    show(true);
  }

  /** @returns {void} */
  function mount() {
    document.body.append(host);
    openIfLinked();
    loadIfExpected();
  }

  launcher.addEventListener("click", () => show(!isOpen));
  close.addEventListener("click", () => show(false));
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && show(false));
  addEventListener("message", (event) => {
    if (event.origin === origin && event.source === frame?.contentWindow) onMessage(event.data);
  });
  addEventListener("storage", ({ key, newValue }) => {
    const shelf = shelfOf(person);
    if (key?.startsWith(shelf) && newValue === null) tell({ person, removed: key.slice(shelf.length) });
  });
  addEventListener("online", () => frame && !isReady && load());
  addEventListener("hashchange", openIfLinked);
  new MutationObserver(onToken).observe(script, { attributeFilter: ["data-token"] });
  draw();
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
