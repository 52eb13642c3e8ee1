import type { Delivery } from "../../../../../adapters/web/inbox-types.ts";
import type { PostFate } from "../../../../messaging/outbox/fates.ts";
import { reasonInWords } from "../../operations/work-words.ts";

function hasFailed({ status }: PostFate): boolean {
  return status === "failed" || status === "dropped";
}

function problemOf({ error, fileName }: PostFate): string {
  const why = error ? reasonInWords(error).replace(/[^.!?…]$/, "$&.") : "It was withdrawn.";
  return fileName === null ? why : `The file ${fileName} did not arrive. ${why}`;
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
