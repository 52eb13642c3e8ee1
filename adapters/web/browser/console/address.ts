import { useEffect, useState } from "preact/hooks";

// Every view is named by what follows the #, such as #inbox/mine?tag=billing&open=41.

export interface PageAddress {
  /** Such as `inbox`, and then `mine`. */
  page: string;
  name: string;
  query: Record<string, string>;
}

export type Query = Record<string, string | number | null | undefined>;

/** With its question mark. Empty values are left out. */
export function queryText(query: Query): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, String(value)]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function hrefOf(path: string, query: Query = {}): string {
  return `#${path}${queryText(query)}`;
}

/** With `replace`, Back does not return to the view that is left. */
export function go(href: string, { replace = false } = {}): void {
  if (replace) location.replace(href);
  else location.assign(href);
}

function currentAddress(): PageAddress {
  const [, page = "", name = "", query] = /^#?([^/?]*)\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  // Bookmarks may still call the inbox the queue.
  const isInbox = page === "" || page === "queue";
  return { page: isInbox ? "inbox" : page, name, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useAddress(): PageAddress {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}
