import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Chat } from "./chat.tsx";
import type { Shelf } from "./shelf.ts";
import type { FromSite, SiteState, ToSite } from "./site.ts";

function tellSite(message: ToSite): void {
  parent.postMessage(message, "*");
}

function takeColours({ colours }: SiteState): void {
  if (!colours) return;
  document.documentElement.style.setProperty("--accent", colours.accent);
  document.documentElement.style.setProperty("--on-accent", colours.onAccent);
}

/** The chat in a site's frame. */
export function Widget(): VNode | null {
  const [site, setSite] = useState<SiteState>();
  const [wasOpened, setOpened] = useState(false);
  const person = site?.person ?? site?.credential ?? "";
  const shelf = useMemo<Shelf>(
    () => ({
      kept: site?.kept ?? {},
      keep: (name, value) => site?.person && tellSite({ person, keep: name, value }),
    }),
    [person],
  );
  const current = useRef({ person, shelf });
  current.current = { person, shelf };

  useLayoutEffect(() => {
    addEventListener("message", ({ source, data }: MessageEvent<FromSite>) => {
      // The site's other scripts may write to every frame.
      if (source !== parent || typeof data !== "object" || !data) return;
      if ("removed" in data && data.person === current.current.person)
        current.current.shelf.onRemoved?.(data.removed);
      if (!("credential" in data)) return;
      takeColours(data);
      setSite(data);
      if (data.isOpen) setOpened(true);
    });
    addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape" && !isComposing && !document.querySelector("dialog[open]")) tellSite("close");
    });
    // A file that is dropped beside the box must not take the chat's place.
    for (const name of ["dragover", "drop"] as const)
      addEventListener(
        name,
        (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      );
    tellSite("ready");
  }, []);

  if (!site) return null;
  const { credential, label, isOpen, page, greeting } = site;
  return (
    <main class="chat">
      <Chat
        key={person}
        credential={credential}
        frame={{
          title: label,
          shelf,
          isOpen,
          wasOpened,
          page,
          greeting,
          onClose: () => tellSite("close"),
          onUnread: (unread) => tellSite({ person, unread }),
        }}
      />
    </main>
  );
}
