import { posix } from "node:path";
import { type Document, formatOfPath } from "./formats.ts";

/** Where a page came from. */
export interface Origin {
  path: string;
  /** The address that it was downloaded from. */
  url?: string | undefined;
  /** Where its folder is published. */
  baseUrl?: string | undefined;
}

const ORDER_PREFIX = /^\d+[-_](?=\D)/;

function absolute(link: string, base?: string | null): string | null {
  const url = URL.canParse(link, base ?? undefined) ? new URL(link, base ?? undefined) : null;
  return url && ["http:", "https:", "mailto:", "tel:"].includes(url.protocol) ? url.href : null;
}

export function webAddress(link: string, base?: string): string | null {
  const url = absolute(link, base);
  return url?.startsWith("http") ? url : null;
}

/** The route that Docusaurus gives a file. A PDF is served under its own name. */
function routeOf(path: string, { slug, id }: Pick<Document, "slug" | "id"> = {}): string {
  if (formatOfPath(path) === "pdf") return path;
  if (slug?.startsWith("/")) return slug.slice(1);
  const { dir, name } = posix.parse(path);
  const folders = dir.split("/").map((folder) => folder.replace(ORDER_PREFIX, ""));
  const leaf = slug ?? (/^(?:_?index|readme)$/i.test(name) ? "" : (id ?? name.replace(ORDER_PREFIX, "")));
  return posix.join("/", ...folders, leaf).slice(1);
}

function under(baseUrl: string, route: string): string | null {
  const escaped = route.replace(/[%?#]/g, encodeURIComponent);
  return webAddress(`./${escaped}`, baseUrl.replace(/\/?$/, "/"));
}

export function pageUrl(origin: Origin, document: Document): string | null {
  if (origin.url) return origin.url;
  const stated = document.url ? webAddress(document.url, origin.baseUrl?.replace(/\/?$/, "/")) : null;
  return stated ?? (origin.baseUrl ? under(origin.baseUrl, routeOf(origin.path, document)) : null);
}

/** Null for a link that would lead nowhere from a chat. */
export function resolveLink(link: string, origin: Origin, url: string | null): string | null {
  const [, file, fragment = ""] = /^([^:?#]+\.mdx?)(#.*)?$/.exec(link) ?? [];
  if (!file || origin.url) return absolute(link, url);
  if (!origin.baseUrl) return absolute(file.replace(/\.mdx?$/, "") + fragment, url);
  // A link to a source file is relative to this file, wherever this one is published.
  const target = posix.resolve("/", posix.dirname(origin.path), file.replaceAll("%20", " ")).slice(1);
  const published = under(origin.baseUrl, routeOf(target));
  return published && published + fragment;
}
