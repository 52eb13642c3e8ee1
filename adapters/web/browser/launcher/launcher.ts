import { OPEN_CHAT } from "../../../../src/domain/web.ts";
import { type ToSite, UNSENT } from "../chat/site.ts";
import { readStoredJson } from "../storage.ts";
import { ChatFrame } from "./frame.ts";
import { noteOpen, staysOpen } from "./open-state.ts";
import type { Settings } from "./settings.ts";
import { createView } from "./view.ts";
import {
  currentGuest,
  customerIn,
  forgetGuest,
  GUEST_SECRET,
  guestCredential,
  personOf,
  SIGNED_IN,
  SiteShelf,
} from "./visitor.ts";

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
  // Read once for each change, so that a credential never goes with another person's messages.
  let { token } = tag.dataset;
  let person = personOf(token);
  let unread = 0;
  let isOpen = staysOpen();
  let isResumed = isOpen;

  const shelfOf = (whose: string): SiteShelf => new SiteShelf(origin, whose);
  const draw = (): void => view.draw({ isOpen, isReady: frame.isReady, unread });

  /** The site may sign them out between pages, and the chat may never load meanwhile. */
  function noteSignIn(): void {
    const [guest, customer] = [currentGuest(), customerIn(token)];
    if (guest && customer) shelfOf(guest).noteSignIn(customer);
  }

  function onToken(): void {
    noteSignIn();
    token = tag.dataset.token;
    noteSignIn();
    update();
  }

  function update(): void {
    const credential = frame.isReady && (token || guestCredential());
    if (person !== personOf(token)) unread = 0;
    person = personOf(token);
    draw();
    const shelf = shelfOf(person);
    const signedOut = shelf.signIns();
    // For someone who is not chatting, nothing loads until they ask.
    if (!frame.element && (isOpen || signedOut.length > 0 || shelf.isChatting())) frame.load();
    if (!credential) return;
    const page = location.origin + location.pathname;
    const look = { label, greeting, colours, isOpen, isResumed };
    // The credential goes by message, so that it stands in no address and no log.
    frame.tell({ ...look, credential, person, kept: shelf.read(), signedOut, page });
  }

  function show(opens: boolean): void {
    isOpen = opens;
    isResumed = false;
    noteOpen(isOpen);
    if (isOpen && !frame.isReady) frame.load();
    update();
    const chat = frame.isReady ? frame.element : view.cover;
    (isOpen ? chat : view.launcher)?.focus({ preventScroll: true });
  }

  function onMessage(message: ToSite): void {
    if (message === "close") show(false);
    else if (message === "ready") {
      const hadFocus = view.cover.contains(view.host.shadowRoot?.activeElement ?? null);
      update();
      if (hadFocus) frame.element?.focus({ preventScroll: true });
    } else if ("keep" in message) {
      // It may be a late word from the chat of someone who has just signed out, and is then still theirs.
      shelfOf(message.person).keep(message.keep, message.value);
    } else if ("outlasts" in message) {
      for (const customer of message.outlasts) shelfOf(message.person).forgetSignIn(customer);
      update();
    } else if ("isEnded" in message) {
      if (message.person === currentGuest()) forgetGuest();
      shelfOf(message.person).clear();
      update();
    } else if (message.person === person) {
      unread = message.unread;
      if (unread > 0) shelfOf(person).noteChat();
      draw();
    }
  }

  function onStorage({ key }: StorageEvent): void {
    const name = shelfOf(person).nameOf(key ?? "");
    const isUnsent = name?.startsWith(UNSENT);
    if (key && name && isUnsent) frame.tell({ person, changed: name, value: readStoredJson(key) });
    if (isUnsent || key === null || key === GUEST_SECRET || name?.startsWith(SIGNED_IN)) update();
  }

  /** A page that Back restores has missed all that happened since it was left. */
  function onPageShow({ persisted }: PageTransitionEvent): void {
    if (!persisted) return;
    isOpen = staysOpen();
    isResumed = isOpen;
    if (frame.element) frame.load();
    update();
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
  addEventListener("pageshow", onPageShow, { signal });
  // Again on leaving, since a signed-out tab may have settled the first note before staff made a link.
  addEventListener("pagehide", noteSignIn, { signal });
  document.addEventListener("visibilitychange", noteSignIn, { signal });
  const tokenWatch = new MutationObserver(onToken);
  tokenWatch.observe(tag, { attributeFilter: ["data-token"] });
  signal.addEventListener("abort", () => {
    noteSignIn();
    tokenWatch.disconnect();
    view.host.remove();
  });

  view.mount();
  noteSignIn();
  openIfLinked();
  update();
}
