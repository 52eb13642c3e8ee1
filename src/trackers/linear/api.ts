import { z } from "zod";
import type { LinearSettings } from "../../domain/trackers.ts";
import { rateLimited } from "../rate-limits.ts";
import { type Answer, failureOf, outage, parsed, quoted, refusal, type Service, send } from "../request.ts";
import { TrackerError } from "../tracker.ts";

const PROBLEM = z.object({
  message: z.string().default(""),
  extensions: z
    .object({
      type: z.string().optional(),
      code: z.string().optional(),
      userError: z.boolean().optional(),
      userPresentableMessage: z.string().nullish(),
    })
    .default({}),
});
type Problem = z.infer<typeof PROBLEM>;

const PROBLEMS = z.object({ errors: z.array(PROBLEM) });
const LASTING_TYPES = [
  "invalid input",
  "user error",
  "graphql error",
  "feature not accessible",
  "usage limit exceeded",
];

export interface Operation<Data> {
  query: string;
  data: z.ZodType<Data>;
}

export function linearService({ api_url, token }: LinearSettings): Service {
  // An API key is refused with "Bearer", and an OAuth token without it.
  const authorization = token.startsWith("lin_oauth_") ? `Bearer ${token}` : token;
  return { name: "Linear", url: api_url, headers: { authorization }, secrets: [token] };
}

/** Linear reports errors in the body, under HTTP 200 as well as 400. */
function problemIn({ body }: Answer): Problem | undefined {
  return PROBLEMS.safeParse(body).data?.errors[0];
}

/** Requests and complexity are counted apart. */
function resetAt({ headers }: Answer): number | null {
  const isOutOfRequests = headers.get("x-ratelimit-requests-remaining") === "0";
  return Number(headers.get(`x-ratelimit-${isOutOfRequests ? "requests" : "complexity"}-reset`)) || null;
}

function failure(linear: Service, answer: Answer): TrackerError {
  const problem = problemIn(answer);
  const { type = "", code, userError, userPresentableMessage } = problem?.extensions ?? {};
  const words = userPresentableMessage ?? problem?.message ?? "";
  if (type === "ratelimited" || code === "RATELIMITED" || answer.status === 429)
    return rateLimited(linear, answer, resetAt(answer));
  if (type === "authentication error" || code === "AUTHENTICATION_ERROR" || answer.status === 401)
    return new TrackerError(
      "denied",
      "Linear does not accept the token. Make a new API key and put it in the settings.",
    );
  if (type === "forbidden" || answer.status === 403)
    return new TrackerError(
      "denied",
      `Linear does not let the token do this${quoted(linear, words)}. Use a key that may read and create issues in the team.`,
    );
  if (!problem || answer.status >= 500) return failureOf(linear, answer, words);
  // An error of an unknown kind may have come after the work was done.
  return userError || LASTING_TYPES.includes(type)
    ? refusal(linear, words)
    : outage(linear, quoted(linear, words));
}

function dataIn<Data>(linear: Service, { data }: Operation<Data>, answer: Answer): Data {
  if (!answer.ok || problemIn(answer)) throw failure(linear, answer);
  return parsed(linear, z.object({ data }), answer.body).data;
}

export async function ask<Data>(
  linear: Service,
  operation: Operation<Data>,
  variables: object,
): Promise<Data> {
  return dataIn(linear, operation, await send(linear, linear.url, { query: operation.query, variables }));
}

/** Null for the error that is `expected`, which Linear tells from others by its words alone. */
export async function askUnless<Data>(
  linear: Service,
  operation: Operation<Data>,
  variables: object,
  expected: RegExp,
): Promise<Data | null> {
  const answer = await send(linear, linear.url, { query: operation.query, variables });
  const problem = problemIn(answer);
  const words = [problem?.message, problem?.extensions.userPresentableMessage];
  return words.some((text) => text && expected.test(text)) ? null : dataIn(linear, operation, answer);
}
