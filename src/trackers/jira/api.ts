import { z } from "zod";
import type { JiraSettings } from "../../domain/trackers.ts";
import { rateLimited } from "../rate-limits.ts";
import { type Answer, failureOf, parsed, quoted, type Service, send, withoutLastSlash } from "../request.ts";
import { TrackerError } from "../tracker.ts";

const PROBLEMS = z.object({
  errorMessages: z.array(z.string()).default([]),
  errors: z.record(z.string(), z.string()).default({}),
});
const ACCOUNT = z.object({ accountId: z.string(), displayName: z.string().optional() });

export function jiraService({ site, api_url, email, token }: JiraSettings): Service {
  const credentials = Buffer.from(`${email}:${token}`).toString("base64");
  return {
    name: "Jira",
    url: `${withoutLastSlash(api_url ?? site)}/rest/api/3`,
    headers: {
      authorization: `Basic ${credentials}`,
      // Resolutions are judged by name, and Jira would translate them into the account's language.
      "accept-language": "en",
      "x-force-accept-language": "true",
    },
    secrets: [credentials, token],
  };
}

function wordsIn({ body }: Answer): string {
  const { errorMessages = [], errors = {} } = PROBLEMS.safeParse(body).data ?? {};
  return [...errorMessages, ...Object.entries(errors).map(([field, text]) => `${field}: ${text}`)].join(" ");
}

function failure(jira: Service, answer: Answer): TrackerError {
  if (answer.status === 429)
    return rateLimited(jira, answer, Date.parse(answer.headers.get("x-ratelimit-reset") ?? "") || null);
  if (answer.status === 401)
    return new TrackerError(
      "denied",
      "Jira does not accept the email and token, or the token lacks a scope. Tokens expire: make a new one with read:jira-work, write:jira-work and read:jira-user.",
    );
  if (answer.status === 403)
    return new TrackerError(
      "denied",
      `Jira does not let the account do this${quoted(jira, wordsIn(answer))}. Let it browse the project and create issues there.`,
    );
  return failureOf(jira, answer, wordsIn(answer));
}

/**
 * The account's name. Most calls treat a dead token as a visitor who may see nothing, and this one does not,
 * so it is made before any "nothing there" is believed.
 */
export async function confirmToken(jira: Service): Promise<string> {
  const answer = await send(jira, `${jira.url}/myself`);
  if (answer.status === 404)
    throw new TrackerError(
      "denied",
      'There is no Jira at this address. Check "site" and "api_url" in the settings.',
    );
  if (!answer.ok) throw failure(jira, answer);
  const { displayName, accountId } = parsed(jira, ACCOUNT, answer.body);
  return displayName ?? accountId;
}

async function answerTo(jira: Service, path: string, json?: object): Promise<Answer> {
  const answer = await send(jira, jira.url + path, json);
  if ([400, 404].includes(answer.status)) await confirmToken(jira);
  return answer;
}

function bodyOf<Shape>(jira: Service, shape: z.ZodType<Shape>, answer: Answer): Shape {
  if (!answer.ok) throw failure(jira, answer);
  return parsed(jira, shape, answer.body);
}

/** Null if it is missing, or hidden from the account. */
export async function get<Shape>(
  jira: Service,
  path: string,
  shape: z.ZodType<Shape>,
): Promise<Shape | null> {
  const answer = await answerTo(jira, path);
  return answer.status === 404 ? null : bodyOf(jira, shape, answer);
}

export async function post<Shape>(
  jira: Service,
  path: string,
  json: object,
  shape: z.ZodType<Shape>,
): Promise<Shape> {
  return bodyOf(jira, shape, await answerTo(jira, path, json));
}

/** The token for `allPages`, in a list that is paged by `startAt`. */
export function nextStart(start: string | null, count: number, total: number): string | null {
  const next = Number(start) + count;
  return count > 0 && next < total ? String(next) : null;
}
