import type { z } from "zod";
import { cleanJson, oneLine, parseJson } from "../domain/text.ts";
import { bodyWithin } from "../infra/response-body.ts";
import { SECOND_MS } from "../infra/time.ts";
import { TrackerError } from "./tracker.ts";

const LIMIT_MS = 10 * SECOND_MS;
/** A page of GitHub's holds a hundred issues, each with its whole text. */
const MAX_BYTES = 16 * 1024 * 1024;

export interface Service {
  /** The vendor's, for messages. */
  name: string;
  /** No call goes to another origin than this address's, since the headers hold the token. */
  url: string;
  headers: Record<string, string>;
  /** Each form in which the token is sent. */
  secrets: string[];
}

export interface Answer {
  status: number;
  ok: boolean;
  headers: Headers;
  /** Undefined if it is not JSON. */
  body: unknown;
}

function headersOf(service: Service): Headers {
  try {
    return new Headers({ accept: "application/json", "user-agent": "deskhand", ...service.headers });
  } catch {
    throw new TrackerError(
      "denied",
      `The ${service.name} token holds a character that no token has. Copy it into the settings again.`,
    );
  }
}

async function exchange(url: string, request: RequestInit): Promise<[Response, Buffer | null]> {
  const response = await fetch(url, {
    ...request,
    redirect: "manual",
    signal: AbortSignal.timeout(LIMIT_MS),
  });
  return [response, await bodyWithin(MAX_BYTES, response)];
}

/** One attempt: a POST if there is `json`, or else a GET. It follows no redirect, and judges no status. */
export async function send(service: Service, url: string, json?: object): Promise<Answer> {
  if (URL.parse(url)?.origin !== new URL(service.url).origin) throw pointsElsewhere(service);
  const headers = headersOf(service);
  if (json) headers.set("content-type", "application/json");
  const request = json ? { method: "POST", headers, body: JSON.stringify(json) } : { headers };
  const [response, bytes] = await exchange(url, request).catch(() => {
    throw new TrackerError(
      "unavailable",
      `${service.name} did not answer. If this lasts, check its status page and its address in the settings.`,
    );
  });
  if (!bytes) throw unreadable(service);
  const body = parseJson(bytes.toString());
  const { status, ok } = response;
  return { status, ok, headers: response.headers, body: body === undefined ? body : cleanJson(body) };
}

export function parsed<Shape>(service: Service, shape: z.ZodType<Shape>, body: unknown): Shape {
  const result = shape.safeParse(body);
  if (!result.success) throw unreadable(service);
  return result.data;
}

/** Not `refused`: the call may well have been carried out. */
function unreadable({ name }: Service): TrackerError {
  return new TrackerError(
    "unavailable",
    `${name} gave an answer that Deskhand cannot read. If this lasts, check its address in the settings.`,
  );
}

function pointsElsewhere({ name }: Service): TrackerError {
  return new TrackerError(
    "refused",
    `${name} pointed to another address, to which the token is not sent. Check its address in the settings.`,
  );
}

/** The vendor's own words, fit to put in a message. */
export function quoted({ secrets }: Service, words: string): string {
  const masked = secrets.reduce((text, secret) => text.replaceAll(secret, "[token]"), words);
  return masked.trim() ? ` ("${oneLine(masked.trim(), 300)}")` : "";
}

export function outage({ name }: Service, detail: string): TrackerError {
  return new TrackerError(
    "unavailable",
    `${name} had an error of its own${detail}. If this lasts, check its status page.`,
  );
}

export function refusal(service: Service, words: string): TrackerError {
  return new TrackerError(
    "refused",
    `${service.name} refused the request${quoted(service, words)}. Check the tracker's settings, and what ${service.name} requires of an issue.`,
  );
}

/** For a status that means nothing particular to the vendor. */
export function failureOf(service: Service, { status }: Answer, words: string): TrackerError {
  if (status >= 500 || status === 408) return outage(service, ` (HTTP ${status})`);
  if (status < 400) return pointsElsewhere(service);
  return refusal(service, words || `HTTP ${status}`);
}

export function withoutLastSlash(url: string): string {
  return url.replace(/\/+$/, "");
}
