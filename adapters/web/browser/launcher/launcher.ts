import { OPEN_CHAT } from "../../../../src/domain/web.ts";
import type { ToSite } from "../chat/site.ts";
import { ChatFrame } from "./frame.ts";
import type { Settings } from "./settings.ts";
import { createView } from "./view.ts";
import { guestCredential, personOf, SiteShelf } from "./visitor.ts";

const RETRY_MS = { open: 2000, closed: 30_000 };

/** Shows the button, and keeps the chat in step with the site, until `signal` takes both away. */
export function launch(tag: HTMLScriptElement, settings: Settings, signal: AbortSignal): void {
  const { origin, label, greeting, colours } = settings;
  const view = createView(settings);
  const frame = new ChatFrame({
    origin,
    title: label,
    parent: view.panel,
    signal,
    onMessage,
    onUnreachable: view.sayUnreachable,
    retryMs: () => (isOpen ? RETRY_MS.open : RETRY_MS.closed),
  });
  let person = personOf(tag.dataset.token);
  let unread = 0;
  let isOpen = false;

  const shelfOf = (whose: string): SiteShelf => new SiteShelf(origin, whose);
  const draw = (): void => view.draw({ isOpen, isReady: frame.isReady, unread });

  function update(): void {
    // The token is read once, so that a credential never goes with another person's messages.
    const { token } = tag.dataset;
    if (person !== personOf(token)) unread = 0;
    person = personOf(token);
    draw();
    // For someone who is not chatting, nothing loads until they ask.
    if (!frame.element && shelfOf(person).isChatting()) frame.load();
    if (!frame.isReady) return;
    // The credential goes by message, so that it stands in no address and no log.
    const credential = token || guestCredential();
    const page = location.origin + location.pathname;
    frame.tell({ credential, label, isOpen, person, kept: shelfOf(person).read(), page, greeting, colours });
  }

  function show(opens: boolean): void {
    isOpen = opens;
    if (isOpen && !frame.isReady) frame.load();
    update();
    const chat = frame.isReady ? frame.element : view.cover;
    (isOpen ? chat : view.launcher)?.focus();
  }

  function onMessage(message: ToSite): void {
    if (message === "close") show(false);
    else if (message === "ready") {
      const hadFocus = view.cover.contains(view.host.shadowRoot?.activeElement ?? null);
      update();
      if (hadFocus) frame.element?.focus();
    } else if ("keep" in message) {
      // It may be a late word from the chat of someone who has just signed out, and is then still theirs.
      shelfOf(message.person).keep(message.keep, message.value);
    } else if (message.person === person) {
      unread = message.unread;
      if (unread > 0) shelfOf(person).noteChat();
      draw();
    }
  }

  function onStorage({ key, newValue }: StorageEvent): void {
    const removed = key !== null && newValue === null && shelfOf(person).nameOf(key);
    if (removed) frame.tell({ person, removed });
  }

  /** A mail's link ends so. */
  function openIfLinked(): void {
    if (location.hash !== OPEN_CHAT) return;
    history.replaceState(history.state, "", location.pathname + location.search);
    show(true);
  }

  view.launcher.addEventListener("click", () => show(!isOpen));
  view.close.addEventListener("click", () => show(false));
  view.panel.addEventListener("keydown", ({ key }) => key === "Escape" && show(false));
  addEventListener("storage", onStorage, { signal });
  addEventListener("hashchange", openIfLinked, { signal });
  const tokenWatch = new MutationObserver(update);
  tokenWatch.observe(tag, { attributeFilter: ["data-token"] });
  signal.addEventListener("abort", () => {
    tokenWatch.disconnect();
    view.host.remove();
  });

  document.body.append(view.host);
  openIfLinked();
  update();
}
