import { z } from "zod";
import type { AdapterStore } from "../../src/domain/adapter.ts";
import type { Content } from "../../src/domain/message.ts";
import type { Reply } from "../../src/domain/reply.ts";
import { parseJson } from "../../src/domain/text.ts";
import { withoutThread } from "./ids.ts";
import { type Feedback, feedbackIn } from "./labels.ts";

const feedbackSchema = z.object({
  actionName: z.literal("feedback"),
  actionValue: z.object({ reaction: z.enum(["like", "dislike"]), feedback: z.unknown().optional() }),
});
const form = z.object({ feedbackText: z.string().nullish() });

/** A press on one of Teams' own buttons under an answer. */
export interface Reaction {
  reaction: keyof Feedback;
  comment: string;
}

/** The form comes as JSON in a string, and from some clients as an object or as bare words. */
function commentIn(feedback: unknown): string {
  const filled = form.safeParse(typeof feedback === "string" ? parseJson(feedback) : feedback).data;
  if (filled) return filled.feedbackText ?? "";
  return typeof feedback === "string" ? feedback : "";
}

export function reactionIn(value: unknown): Reaction | null {
  const given = feedbackSchema.safeParse(value).data?.actionValue;
  return given ? { reaction: given.reaction, comment: commentIn(given.feedback).trim() } : null;
}

/** Teams' buttons carry no data of ours, and name only the post. So what they stand for is stored under its id. */
export class FeedbackButtons {
  private readonly store: AdapterStore;

  constructor(store: AdapterStore) {
    this.store = store;
  }

  async keep(conversation: string, postId: string, page: Reply): Promise<void> {
    const feedback = feedbackIn(page);
    if (feedback) await this.store.merge(keyOf(conversation, postId), { ...feedback, postedAt: new Date() });
  }

  /** Null when the post is not known and nothing was typed. A comment on such a post is an ordinary message. */
  async contentOf(
    conversation: string,
    postId: string,
    { reaction, comment }: Reaction,
  ): Promise<Content | null> {
    const feedback = await this.store.get<Feedback>(keyOf(conversation, postId));
    if (feedback) return { text: comment, press: feedback[reaction], isFeedback: true };
    return comment ? { text: `About an earlier answer: ${comment}` } : null;
  }
}

function keyOf(conversation: string, postId: string): string {
  return `feedback:${withoutThread(conversation)}:${postId}`;
}
