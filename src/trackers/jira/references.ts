const KEY = /^[a-z][a-z\d_]*-\d+$/i;
/** An issue's own page, or its place in a project's list or a service desk's queue. */
const PATH = /\/(?:browse|issues|queues\/.+)\/([^/]+-\d+)(?:\/|$)/;

/** The key in what someone typed, if that is a key or an address on this site. */
export function keyIn(typed: string, site: string): string | null {
  const text = typed.trim();
  if (KEY.test(text)) return text.toUpperCase();
  const url = URL.parse(text);
  if (url?.host !== new URL(site).host) return null;
  // A board or a search shows the selected issue over whatever its path names.
  const key = url.searchParams.get("selectedIssue") ?? PATH.exec(url.pathname)?.[1] ?? "";
  return KEY.test(key) ? key.toUpperCase() : null;
}

/** Every site counts its issues from the same number, so our id names the site too. */
export function idOf(jiraId: string, site: string): string {
  return `${new URL(site).host}/${jiraId}`;
}

/** Null if the id is of another site. */
export function jiraIdIn(id: string, site: string): string | null {
  const jiraId = /\d+$/.exec(id)?.[0];
  return jiraId && idOf(jiraId, site) === id ? jiraId : null;
}
