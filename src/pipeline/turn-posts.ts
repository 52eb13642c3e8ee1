import type { Handoffs } from "../desk/handoffs.ts";
import { directTo, inPlace } from "../domain/adapter.ts";
import { type Caller, clearanceKey } from "../domain/people.ts";
import type { Guard, Notice } from "../domain/post.ts";
import { type Reply, replyAsText, say } from "../domain/reply.ts";
import type { TurnResult } from "../domain/turn.ts";
import type { Sql } from "../infra/postgres/database.ts";
import { enqueue } from "./outbox.ts";
import type { Turn } from "./turns.ts";

const HANDOFF_NOTICE = {
  ifSent: "I've passed this to our support team. A person will follow up with you.",
  otherwise: "I've saved this for our support team, but I couldn't notify them, so nobody has seen it yet.",
};
const PRIVATE_NOTICE = {
  ifSent: "Others can read this conversation, so I've sent you the answer in a direct message.",
  otherwise:
    "Others can read this conversation, so I can't answer here, and I couldn't reach you privately. Please ask me in a direct message.",
};
const WITHHELD = "Your access, or who can read this, changed before I could answer. Please ask me again.";

export type Outcome = Pick<TurnResult, "reply" | "privateReply" | "receipts" | "handoff">;

export interface QueuedPosts {
  postIds: string[];
  replyId: string;
  /** The card, as text, when the turn handed off. */
  escalation: string | null;
}

/** Puts all that a turn has to say in the outbox. The reply goes last, since its wording depends on the rest. */
export async function queueTurnPosts(
  sql: Sql,
  handoffs: Handoffs,
  { ref: { conversationId }, place }: Turn,
  caller: Caller,
  { reply, privateReply, receipts, handoff }: Outcome,
): Promise<QueuedPosts> {
  const notices: Notice[] = [];
  const body: Reply = [...reply];
  const guard = (withheld: Reply): Guard => ({
    place,
    asker: caller.person.id,
    clearance: clearanceKey(caller),
    withheld,
  });

  if (privateReply.length > 0) {
    const to = directTo(caller.person.id);
    const postId = await enqueue(sql, {
      kind: "reply",
      conversationId,
      to,
      body: privateReply,
      guard: guard([say(WITHHELD)]),
    });
    notices.push({ postId, ...PRIVATE_NOTICE });
  }

  const handedOff =
    handoff && (await handoffs.handOff(sql, caller.person, handoff, { conversationId, place }));
  if (handedOff?.postId) notices.push({ postId: handedOff.postId, ...HANDOFF_NOTICE });
  else if (handedOff) body.push(say(HANDOFF_NOTICE.otherwise));

  const replyId = await enqueue(sql, {
    kind: "reply",
    conversationId,
    to: inPlace(place),
    body,
    notices,
    // What was written for an open place is fit for anyone.
    ...(caller.audience.kind === "open" ? {} : { guard: guard([say(WITHHELD), ...receipts]) }),
  });
  return {
    postIds: [...notices.map(({ postId }) => postId), replyId],
    replyId,
    escalation: handedOff ? replyAsText(handedOff.card) : null,
  };
}
