import { z } from "zod";
import type { GitHubSettings } from "../../domain/trackers.ts";
import { SECOND_MS } from "../../infra/time.ts";
import { rateLimited } from "../rate-limits.ts";
import { type Answer, failureOf, parsed, quoted, type Service, send, withoutLastSlash } from "../request.ts";
import { TrackerError } from "../tracker.ts";

const MAX_REDIRECTS = 5;
const PROBLEM = z.object({
  message: z.string(),
  errors: z
    .array(z.object({ field: z.string().optional(), code: z.string(), message: z.string().optional() }))
    .catch([]),
});

export function gitHubService({ api_url, token }: GitHubSettings): Service {
  return {
    name: "GitHub",
    url: withoutLastSlash(api_url),
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/vnd.github+json",
      "x-github-api-version": "2022-11-28",
    },
    secrets: [token],
  };
}

function wordsIn({ body }: Answer): string {
  const { message = "", errors = [] } = PROBLEM.safeParse(body).data ?? {};
  return [
    message,
    ...errors.map((error) => error.message ?? `${error.field ?? "request"} ${error.code}`),
  ].join(": ");
}

function isSpent({ headers }: Answer): boolean {
  return headers.get("x-ratelimit-remaining") === "0";
}

/** A 403 is a rate limit or a missing right. A secondary limit may show only in its words. */
export function isLimited(answer: Answer): boolean {
  if (answer.status !== 403) return answer.status === 429;
  return isSpent(answer) || answer.headers.has("retry-after") || /rate limit/i.test(wordsIn(answer));
}

function failure(github: Service, answer: Answer): TrackerError {
  if (isLimited(answer)) {
    // Every answer has the hourly reset, but it applies only when that allowance is the one spent.
    const resetAt = Number(answer.headers.get("x-ratelimit-reset")) * SECOND_MS;
    return rateLimited(github, answer, isSpent(answer) ? resetAt : null);
  }
  if (answer.status === 401)
    return new TrackerError(
      "denied",
      "GitHub does not accept the token. Tokens expire: make a new one and put it in the settings.",
    );
  if (answer.status === 403)
    return new TrackerError(
      "denied",
      `GitHub does not let the token do this${quoted(github, wordsIn(answer))}. Give it read and write access to the repository's issues.`,
    );
  return failureOf(github, answer, wordsIn(answer));
}

export function bodyOf<Shape>(github: Service, shape: z.ZodType<Shape>, answer: Answer): Shape {
  if (!answer.ok) throw failure(github, answer);
  return parsed(github, shape, answer.body);
}

/** Follows the redirects that a renamed repository or a transferred issue leaves behind. */
export async function get(github: Service, url: string, redirectsLeft = MAX_REDIRECTS): Promise<Answer> {
  const answer = await send(github, url);
  const location = [301, 302, 307, 308].includes(answer.status) && answer.headers.get("location");
  const target = location && redirectsLeft > 0 && URL.parse(location, url);
  return target ? get(github, target.href, redirectsLeft - 1) : answer;
}

export function nextLink({ headers }: Answer): string | undefined {
  return /<([^<>]+)>;\s*rel="next"/.exec(headers.get("link") ?? "")?.[1];
}
