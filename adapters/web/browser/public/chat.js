// Puts the chat on a site. It runs in a frame, where the site's scripts and styles cannot reach it.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { origin } = new URL(script.src);
  const label = script.dataset.label ?? "Support";
  const CORNER = "position:fixed;right:16px;z-index:2147483000;border:0;box-shadow:0 6px 28px #0004;";
  const REPLY_EXPECTED_MS = 7 * 86_400_000;

  /** It is the site's storage, since browsers often deny a frame its own. @type {Record<string, string | undefined>} */
  let kept = {};
  try {
    kept = localStorage;
  } catch {
    // A guest then lasts until the page is left.
  }
  let isOpen = false;
  let latestReply = "";

  const button = document.createElement("button");
  button.style.cssText = `${CORNER}bottom:16px;padding:12px 20px;border-radius:24px;background:#1f5fd0;color:#fff;font:600 15px system-ui;cursor:pointer`;
  const frame = document.createElement("iframe");
  frame.title = label;
  frame.style.cssText = `${CORNER}bottom:72px;width:min(400px,100vw - 32px);height:min(620px,100dvh - 88px);border-radius:12px`;

  /** @returns {void} */
  function draw() {
    if (isOpen && latestReply) kept.deskhandSeen = latestReply;
    button.textContent = latestReply > (kept.deskhandSeen ?? "") ? `${label} · new reply` : label;
    button.ariaExpanded = String(isOpen);
    frame.style.display = isOpen ? "block" : "none";
  }

  /** The credential goes by message, so that it stands in no address and no log. @returns {void} */
  function tellFrame() {
    const { token } = script.dataset;
    if (!token)
      kept.deskhandGuest ??= [...crypto.getRandomValues(new Uint8Array(32))]
        .map((byte) => byte.toString(16).padStart(2, "0"))
        .join("");
    frame.contentWindow?.postMessage(
      { credential: token || `guest.${kept.deskhandGuest}`, label, isOpen },
      origin,
    );
  }

  /** @param {boolean} opens @returns {void} */
  function show(opens) {
    isOpen = opens;
    draw();
    if (frame.src) tellFrame();
    else frame.src = `${origin}/chat`;
    (isOpen ? frame : button).focus();
  }

  button.addEventListener("click", () => show(!isOpen));
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data === "ready") tellFrame();
    else if (data === "close") show(false);
    else {
      latestReply = data.latestReply;
      draw();
    }
  });
  draw();
  // Only someone who has chatted lately can have a reply waiting. For everyone else, nothing loads until they ask.
  if (Date.now() - Date.parse(kept.deskhandSeen ?? "") < REPLY_EXPECTED_MS) frame.src = `${origin}/chat`;
  const mount = () => document.body.append(button, frame);
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
