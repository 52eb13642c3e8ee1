import { imageType, MAX_FILE_BYTES } from "../../src/domain/files.ts";
import type { Attachment, StoredFile } from "../../src/domain/message.ts";
import { bodyWithin } from "../../src/infra/response-body.ts";
import { SECOND_MS } from "../../src/infra/time.ts";

const TOO_LARGE = "it is over the limit of 10 MB";
const MOST_REDIRECTS = 3;

export interface DownloadRules {
  /** How to go on to the address of a redirect. Null refuses it. */
  follows(url: URL): "with the token" | "without it" | null;
  /** Whether a web page that came from `url` may be the file that was asked for. */
  mayBePage(url: URL, response: Response): boolean;
}

/** Whether a file says of itself that it is a web page. */
export function isPageFile({ name, mimeType }: Attachment): boolean {
  return /\.x?html?$/i.test(name) || /html/i.test(mimeType ?? "");
}

async function follow(
  start: URL,
  token: string | null,
  follows: DownloadRules["follows"],
): Promise<[URL, Response]> {
  const signal = AbortSignal.timeout(20 * SECOND_MS);
  let url = start;
  let headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url, { headers, redirect: "manual", signal });
    const location = response.headers.get("location");
    if (!location || response.status < 300 || response.status >= 400) return [url, response];
    await response.body?.cancel();
    if (redirects === MOST_REDIRECTS) throw new Error("the platform redirected too often");
    if (!URL.canParse(location, url.href)) throw new Error("the platform redirected to no valid address");
    url = new URL(location, url);
    const way = follows(url);
    if (!way)
      throw new Error(`the platform redirected to ${url.host || url.protocol}, which I don't fetch from`);
    // For good: a host that was not trusted with the token must not choose what is fetched with it.
    if (way === "without it") headers = {};
  }
}

function problemOf(url: URL, response: Response, mayBePage: DownloadRules["mayBePage"]): string | null {
  if (!response.ok) return `the platform answered ${response.status}`;
  if (Number(response.headers.get("content-length")) > MAX_FILE_BYTES) return TOO_LARGE;
  const isPage = /^text\/html/i.test(response.headers.get("content-type") ?? "");
  return isPage && !mayBePage(url, response) ? "the platform sent its sign-in page instead" : null;
}

/** The caller has checked the first host. With no `rules`, redirects are refused, since they would lead past that check. */
export async function fetchFile(
  address: string,
  token: string | null,
  attachment: Attachment,
  rules: DownloadRules = { follows: () => null, mayBePage: () => isPageFile(attachment) },
): Promise<StoredFile> {
  const [url, response] = await follow(new URL(address), token, rules.follows);
  const problem = problemOf(url, response, rules.mayBePage);
  if (problem) {
    await response.body?.cancel();
    throw new Error(problem);
  }
  const bytes = await bodyWithin(MAX_FILE_BYTES, response);
  if (!bytes) throw new Error(TOO_LARGE);
  const { name, mimeType } = attachment;
  // Platforms often say only "an image".
  return { name, bytes, mimeType: imageType(bytes) ?? mimeType ?? "application/octet-stream" };
}
