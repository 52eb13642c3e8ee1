import { STATUS_CODES } from "node:http";
import { DateTime } from "luxon";
import { errorText } from "../../../src/domain/text.ts";
import { bodyWithin } from "../../../src/infra/response-body.ts";
import { SECOND_MS } from "../../../src/infra/time.ts";
import { tooLarge } from "../reading/formats.ts";

const TIMEOUT_MS = 20 * SECOND_MS;
const MAX_REDIRECTS = 5;

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  contentType: string;
  bytes: Buffer;
}

export type SizeLimit = (contentType: string, url: URL) => number;

/** Null when `Retry-After` is missing, unreadable or already over. */
function askedWaitMs(headers: Headers): number | null {
  const asked = headers.get("retry-after") ?? "";
  // A date is by the site's clock, which may differ from ours.
  const now = DateTime.fromHTTP(headers.get("date") ?? "").toMillis() || Date.now();
  const waitMs = Number(asked) * SECOND_MS || DateTime.fromHTTP(asked).toMillis() - now;
  return waitMs > 0 ? waitMs : null;
}

/** The site answered that it may serve the request later. */
export class Busy extends Error {
  readonly status: number;
  readonly statusText: string;
  readonly askedMs: number | null;

  constructor({ status, headers }: Response) {
    super(`the site answered ${status}`);
    this.status = status;
    this.statusText = `${status} (${STATUS_CODES[status]})`;
    this.askedMs = askedWaitMs(headers);
  }
}

async function readBody(response: Response, maxBytes: number): Promise<Buffer> {
  const bytes = await bodyWithin(maxBytes, response);
  if (!bytes) throw tooLarge(maxBytes);
  return bytes;
}

async function follow(start: URL, origin: string, limit: SizeLimit, signal: AbortSignal): Promise<Download> {
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.origin !== origin) throw new Error(`it leads to another site, ${url.origin}`);
    const response = await fetch(url, { redirect: "manual", signal, headers: { "user-agent": "Deskhand" } });
    const contentType = response.headers.get("content-type") ?? "";
    if (response.ok) return { url, contentType, bytes: await readBody(response, limit(contentType, url)) };
    await response.body?.cancel();
    if (response.status === 429 || response.status === 503) throw new Busy(response);
    const location = response.headers.get("location");
    if (!location || response.status >= 400) throw new Error(`the site answered ${response.status}`);
    url = new URL(location, url);
  }
  throw new Error("it redirects too often");
}

/** Makes one attempt. Sends no request outside `origin`, even when redirected. */
export async function download(url: URL, origin: string, limit: SizeLimit): Promise<Download> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error("the site did not answer in time")), TIMEOUT_MS);
  try {
    return await follow(url, origin, limit, stop.signal);
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason inside.
    throw error instanceof TypeError && error.cause ? new Error(errorText(error.cause)) : error;
  } finally {
    clearTimeout(timer);
    stop.abort();
  }
}
