import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Chat } from "./chat.tsx";
import type { Shelf } from "./shelf.ts";
import { SignOutCheck } from "./sign-out-check.tsx";
import type { FromSite, SiteState, ToSite } from "./site.ts";

function tellSite(message: ToSite): void {
  parent.postMessage(message, "*");
}

function takeColours({ colours }: SiteState): void {
  if (!colours) return;
  document.documentElement.style.setProperty("--accent", colours.accent);
  document.documentElement.style.setProperty("--on-accent", colours.onAccent);
}

function shelfFor({ person, kept = {} }: SiteState): Shelf {
  return { kept, keep: (name, value) => person && tellSite({ person, keep: name, value }) };
}

/** Changes when the chat must start afresh. */
function keyOf({ person, credential, signedOut = [] }: SiteState): string {
  return JSON.stringify([person ?? credential, signedOut]);
}

/** The chat in a site's frame. */
export function Widget(): VNode | null {
  const [visit, setVisit] = useState<{ site: SiteState; shelf: Shelf }>();
  const [wasOpened, setOpened] = useState(false);

  useLayoutEffect(() => {
    let latest: typeof visit;
    addEventListener("message", ({ source, data }: MessageEvent<FromSite>) => {
      // The site's other scripts may write to every frame.
      if (source !== parent || typeof data !== "object" || !data) return;
      if ("changed" in data && latest?.site.person === data.person) {
        // The chat may not have begun yet.
        latest.shelf.kept[data.changed] = data.value;
        latest.shelf.onChanged?.(data.changed, data.value);
      }
      if (!("credential" in data)) return;
      takeColours(data);
      latest = {
        site: data,
        shelf: latest && keyOf(latest.site) === keyOf(data) ? latest.shelf : shelfFor(data),
      };
      setVisit(latest);
      if (data.isOpen) setOpened(true);
    });
    addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Escape" && !isComposing && !document.querySelector("dialog[open]")) tellSite("close");
    });
    // A file that nothing takes must not take the chat's place.
    for (const name of ["dragover", "drop"] as const)
      addEventListener(
        name,
        (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      );
    tellSite("ready");
  }, []);

  if (!visit) return null;
  const { site, shelf } = visit;
  const { credential, person = "", label, isOpen, isResumed, signedOut = [], page, greeting } = site;
  const titleBar = { title: label, onClose: () => tellSite("close") };
  const endGuest = (): void => tellSite({ person, isEnded: true });
  return (
    <main class="chat">
      {signedOut.length > 0 ? (
        <SignOutCheck
          key={keyOf(site)}
          credential={credential}
          signedOut={signedOut}
          frame={titleBar}
          onEnded={endGuest}
          onOutlasts={(outlasts) => tellSite({ person, outlasts })}
        />
      ) : (
        <Chat
          key={keyOf(site)}
          credential={credential}
          frame={{
            ...titleBar,
            shelf,
            isOpen,
            wantsFocus: isOpen && !isResumed,
            wasOpened,
            page,
            greeting,
            onUnread: (unread) => tellSite({ person, unread }),
            onEnd: person.startsWith("guest") ? endGuest : undefined,
          }}
        />
      )}
    </main>
  );
}
