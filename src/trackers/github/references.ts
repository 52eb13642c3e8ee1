import type { GitHubSettings } from "../../domain/trackers.ts";

const SHORT = /^(?:([\w.-]+\/[\w.-]+)?#)?(\d{1,10})$/;
const PATH = /^\/([^/]+\/[^/]+)\/issues\/(\d{1,10})(?:\/|$)/;

/** Where an issue was when we first met it. GitHub redirects from there if it is transferred. */
export interface Place {
  /** Not its name, which can pass to another repository. */
  repositoryId: number;
  number: number;
}

export function idOf({ repositoryId, number }: Place): string {
  return `${repositoryId}/${number}`;
}

export function placeOf(id: string): Place | null {
  const match = /^(\d+)\/(\d+)$/.exec(id);
  return match && { repositoryId: Number(match[1]), number: Number(match[2]) };
}

function matchIn(text: string, apiUrl: string): RegExpExecArray | null {
  const url = URL.parse(text);
  if (!url) return SHORT.exec(text);
  // The API is at api.github.com, or under /api/v3 on an Enterprise Server's own host.
  const isOurSite = url.host.replace(/^www\./, "") === new URL(apiUrl).host.replace(/^(?:api|www)\./, "");
  return isOurSite ? PATH.exec(url.pathname) : null;
}

/** The number in what someone typed, unless that names another repository. */
export function numberIn(typed: string, { repository, api_url }: GitHubSettings): number | null {
  const [, named = repository, number] = matchIn(typed.trim(), api_url) ?? [];
  return number && named.toLowerCase() === repository.toLowerCase() ? Number(number) : null;
}
