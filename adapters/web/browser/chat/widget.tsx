import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PageEntry } from "../page-types.ts";
import { Chat } from "./chat.tsx";

/** What `chat.js` says from the site, which only an allowed origin can be. */
interface FromSite {
  credential: string;
  label: string;
  isOpen: boolean;
}

function tellSite(message: "ready" | "close" | { latestReply: string }): void {
  parent.postMessage(message, "*");
}

function announceReply(entries: PageEntry[]): void {
  tellSite({ latestReply: entries.filter(({ sender }) => !sender).at(-1)?.at ?? "" });
}

/** The chat in a site's frame. */
export function Widget(): VNode | null {
  const [site, setSite] = useState<FromSite>();
  const [wasOpened, setOpened] = useState(false);
  useEffect(() => {
    addEventListener("message", ({ source, data }: MessageEvent<FromSite>) => {
      if (source !== parent) return;
      setSite(data);
      if (data.isOpen) setOpened(true);
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && tellSite("close"));
    tellSite("ready");
  }, []);
  if (!site) return null;
  return (
    <main class="pane whole">
      <div class="pane-head">
        <h1>{site.label}</h1>
        <button type="button" onClick={() => tellSite("close")}>
          Close
        </button>
      </div>
      <Chat
        key={`${site.credential} ${wasOpened}`}
        credential={site.credential}
        isLive={wasOpened}
        isShown={site.isOpen}
        onEntries={announceReply}
      />
    </main>
  );
}
