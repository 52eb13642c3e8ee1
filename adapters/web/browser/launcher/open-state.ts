// Whether the chat is open in this tab, so that it stays so from page to page.

const KEY = "deskhandOpen";
/** As in launcher.css. There it would hide the page that the visitor has asked for. */
const FILLS_SCREEN = "(max-width: 520px), (max-height: 480px)";

export function noteOpen(isOpen: boolean): void {
  try {
    sessionStorage.setItem(KEY, String(isOpen));
  } catch {
    // Without storage, each page starts with the chat closed.
  }
}

export function staysOpen(): boolean {
  try {
    return sessionStorage.getItem(KEY) === "true" && !matchMedia(FILLS_SCREEN).matches;
  } catch {
    return false;
  }
}
