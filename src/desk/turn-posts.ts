import { directTo, inPlace } from "../domain/adapter.ts";
import { clearanceKey, isStaff } from "../domain/people.ts";
import type { ConditionalLine, Guard, Post } from "../domain/post.ts";
import { type Reply, replyAsText, say } from "../domain/reply.ts";
import type { TurnResult } from "../domain/turn.ts";
import type { Template } from "../domain/wording.ts";
import { storeOwnFile } from "../messaging/files.ts";
import { askForApproval } from "../pending/approvals.ts";
import { offerDraft } from "../pending/drafts.ts";
import type { Desk, Visit, Work } from "./desk.ts";
import { forward, handOff, outOfHoursLine } from "./escalations/raising.ts";
import { lockListening } from "./escalations/store.ts";

export type Said = Pick<
  TurnResult,
  "reply" | "privateReply" | "receipts" | "files" | "handoff" | "approvals"
>;

export const NOTHING_SAID: Said = {
  reply: [],
  privateReply: [],
  receipts: [],
  files: [],
  handoff: null,
  approvals: [],
};

export interface Posted {
  /** Null when there was nothing to say in the place. */
  replyId: string | null;
  /** The card, as text, when the turn handed off. */
  escalation: string | null;
  fileIds: string[];
}

/** From an escalation on, all that the asker writes reaches its card. Staff's own look-ups do not, until it is claimed. */
export async function forwardToCard(work: Work, visit: Visit): Promise<void> {
  const { person } = visit.caller;
  const listening = await lockListening(work.sql, visit.conversationId);
  const theirs = listening.filter(
    ({ status, asker }) => !isStaff(person) || (status === "claimed" && asker.id === person.id),
  );
  if (!visit.content.press) await forward(work, theirs, visit);
}

/** What tells the asker about a post to staff: its wording waits for that post, unless there is none. */
function tellingOf(
  desk: Desk,
  postId: string | null,
  [ifSent, otherwise]: [Template, Template],
  afterwards: Reply = [],
): ConditionalLine | Reply {
  const { wording } = desk;
  if (postId === null) return [say(wording(otherwise))];
  return {
    postId,
    ifSent: [wording(ifSent), replyAsText(afterwards)].join(" ").trim(),
    otherwise: wording(otherwise),
  };
}

/** Puts all that a turn has to say in the outbox. The reply goes last, since its wording depends on the rest. */
export async function queueTurnPosts(
  desk: Desk,
  work: Work,
  visit: Visit,
  said: Said,
  { asDraft = false } = {},
): Promise<Posted> {
  const { conversationId, place, caller } = visit;
  const { reply, privateReply, receipts, handoff, approvals } = said;
  const withheld = say(desk.wording("withheld"));
  const guard = (instead: Reply): Guard => ({
    place,
    asker: caller.person.id,
    audienceKey: clearanceKey(caller),
    withheld: instead,
  });
  const common: Pick<Post, "kind" | "conversationId" | "held"> = {
    kind: "reply",
    conversationId,
    held: asDraft,
  };

  const tellings: (ConditionalLine | Reply)[] = [];
  const privateId =
    privateReply.length > 0
      ? await work.post({
          ...common,
          to: directTo(caller.person.id),
          body: privateReply,
          guard: guard([withheld]),
          ifTakenOver: [],
        })
      : null;
  if (privateId)
    tellings.push({
      ...(tellingOf(desk, privateId, ["answered_privately", "cannot_answer_privately"]) as ConditionalLine),
      isAboutAnswer: true,
    });

  const handedOff = handoff && (await handOff(desk, work, caller.person, handoff, visit));
  if (handedOff)
    tellings.push(
      tellingOf(desk, handedOff.postId, ["handed_off", "handed_off_unseen"], outOfHoursLine(desk)),
    );
  for (const request of approvals) {
    tellings.push(
      tellingOf(desk, await askForApproval(desk, work, visit, request), [
        "approval_asked",
        "approval_unseen",
      ]),
    );
  }

  const notices = tellings.flatMap((telling) => (Array.isArray(telling) ? [] : [telling]));
  const lines = tellings.flatMap((telling) => (Array.isArray(telling) ? telling : []));
  const escalation = handedOff ? replyAsText(handedOff.card) : null;
  if (reply.length + tellings.length === 0) return { replyId: null, escalation, fileIds: [] };

  const replyId = await work.post({
    ...common,
    to: inPlace(place),
    body: [...reply, ...lines],
    conditionalLines: notices,
    ifTakenOver: [...receipts, ...lines],
    // What was written for an open place is fit for anyone.
    ...(caller.audience.kind === "open" ? {} : { guard: guard([withheld, ...receipts, ...lines]) }),
  });
  const fileIds: string[] = [];
  const filePostIds: string[] = [];
  for (const [index, file] of said.files.entries()) {
    const fileId = await storeOwnFile(work.sql, visit, index, file);
    const to = privateId ? directTo(caller.person.id) : inPlace(place);
    fileIds.push(fileId);
    filePostIds.push(
      await work.post({
        ...common,
        to,
        fileId,
        body: [say(file.name)],
        guard: guard([withheld]),
        ifTakenOver: [],
      }),
    );
  }
  if (asDraft) {
    const answer = privateId
      ? privateReply
      : [...reply, ...lines, ...notices.map(({ ifSent }) => say(ifSent))];
    await offerDraft(
      desk,
      work,
      visit,
      [...(privateId ? [privateId] : []), replyId, ...filePostIds],
      replyAsText(answer),
    );
  }
  return { replyId, escalation, fileIds };
}
