import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Chat, guestCredential } from "./chat.tsx";

/** The chat in a site's frame. The site, which only an allowed origin can be, says who the visitor is. */
export function Widget(): VNode {
  const [credential, setCredential] = useState<string>();
  useEffect(() => {
    addEventListener(
      "message",
      ({ source, data }) => source === parent && setCredential(data.token || guestCredential()),
    );
    addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("close", "*"));
    parent.postMessage("ready", "*");
  }, []);
  useEffect(() => {
    if (credential) document.querySelector("textarea")?.focus();
  }, [credential]);
  return <main class="pane whole">{credential && <Chat key={credential} credential={credential} />}</main>;
}
