// Puts the chat on a site. It runs in a frame, where the site's scripts and styles cannot reach it.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { origin } = new URL(script.src);
  const label = script.dataset.label ?? "Support";
  const CORNER = "position:fixed;right:16px;z-index:2147483000;border:0;box-shadow:0 6px 28px #0004;";

  const button = document.createElement("button");
  button.textContent = label;
  button.ariaExpanded = "false";
  button.style.cssText = `${CORNER}bottom:16px;padding:12px 20px;border-radius:24px;background:#1f5fd0;color:#fff;font:600 15px system-ui;cursor:pointer`;

  const frame = document.createElement("iframe");
  frame.title = label;
  frame.style.cssText = `${CORNER}bottom:72px;width:min(400px,100vw - 32px);height:min(620px,100dvh - 88px);border-radius:12px;display:none`;

  /** @param {boolean} isOpen @returns {void} */
  function show(isOpen) {
    if (!frame.src) frame.src = `${origin}/chat`;
    frame.style.display = isOpen ? "block" : "none";
    button.ariaExpanded = String(isOpen);
    (isOpen ? frame : button).focus();
  }

  button.addEventListener("click", () => show(button.ariaExpanded === "false"));
  // The token goes by message, so that it stands in no address and no log.
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data === "close") show(false);
    else frame.contentWindow?.postMessage({ token: script.dataset.token }, origin);
  });

  const mount = () => document.body.append(button, frame);
  if (document.body) mount();
  else addEventListener("DOMContentLoaded", mount);
})();
