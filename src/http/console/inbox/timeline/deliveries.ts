import type { Delivery } from "../../../../../adapters/web/inbox-types.ts";
import { truncate } from "../../../../domain/text.ts";
import type { PostFate } from "../../../../messaging/outbox/fates.ts";
import { problemInWords } from "../sentences.ts";

const PROBLEM_LENGTH = 200;

function hasFailed({ status }: PostFate): boolean {
  return status === "failed" || status === "dropped";
}

function problemOf({ error, fileName }: PostFate): string {
  const why = error ? truncate(problemInWords(error), PROBLEM_LENGTH) : "it was withdrawn";
  return fileName === null ? why : `the file ${fileName} did not arrive: ${why}`;
}

/** Of one recipient's post and its files. It is delivered once they all are. */
export function deliveryOf(to: string, posts: PostFate[]): Delivery {
  const failed = posts.filter(hasFailed);
  const [first] = failed;
  if (first) {
    const retryIds = failed.filter(({ status }) => status === "failed").map(({ id }) => `p${id}`);
    return { to, state: "failed", problem: problemOf(first), retryIds };
  }
  const isDelivered = posts.every(({ status }) => status === "sent");
  return { to, state: isDelivered ? "delivered" : "sending", problem: null, retryIds: [] };
}
