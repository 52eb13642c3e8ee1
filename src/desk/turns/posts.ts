import { directTo, inPlace } from "../../domain/adapter.ts";
import { isStaff, rightsAndReadersKey } from "../../domain/people.ts";
import type { ConditionalLine, Guard, Post } from "../../domain/post.ts";
import type { Reply } from "../../domain/reply.ts";
import { replyAsText, say } from "../../domain/reply.ts";
import type { TurnMessage, TurnResult } from "../../domain/turn.ts";
import type { Wording } from "../../domain/wording.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { storeOwnFile } from "../../messaging/files.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import type { Approvals } from "../../pending/approvals.ts";
import type { Drafts } from "../../pending/drafts.ts";
import { actorOf } from "../../tickets/actor.ts";
import type { DeliveryRef } from "../../tickets/replies.ts";
import type { DeskLine } from "./to-tickets.ts";

/** All that a turn has to say. */
export interface TurnOutput
  extends Pick<TurnResult, "reply" | "privateReply" | "receipts" | "files" | "approvals"> {
  /** What the desk adds to the reply. */
  lines: DeskLine[];
  onlyHandsOff?: boolean;
  deliveryRef?: DeliveryRef;
  approvalEnding?: TurnResult["approvalEnding"];
}

export interface Posted {
  /** Null when there was nothing to say in the place. */
  replyId: string | null;
  fileIds: string[];
}

export interface TurnPostsOptions {
  outbox: Outbox;
  approvals: Approvals;
  drafts: Drafts;
}

/** For words that report something done, and so are not dropped by a takeover. */
export function receiptOnly(receipts: Reply, lines: DeskLine[] = []): TurnOutput {
  return { reply: receipts, privateReply: [], receipts, files: [], approvals: [], lines };
}

/** Puts what a turn has to say in the outbox. The reply goes last, since its wording depends on the rest. */
export class TurnPosts {
  private readonly options: TurnPostsOptions;

  constructor(options: TurnPostsOptions) {
    this.options = options;
  }

  /** With `asDraft`, it is all held until staff release it. */
  async queue(
    tx: Transaction,
    message: TurnMessage,
    output: TurnOutput,
    { asDraft = false } = {},
  ): Promise<Posted> {
    const { outbox, drafts } = this.options;
    const { wording } = message.voice;
    const { conversationId, place, caller } = message;
    const { reply, privateReply, receipts } = output;
    const isDraft = asDraft && drafts.isPossible;
    const guard = (instead: Reply): Guard => ({
      place,
      asker: caller.person.id,
      audienceKey: rightsAndReadersKey(caller),
      withheld: [say(wording("withheld")), ...instead],
    });
    const post = (fields: Pick<Post, "to" | "body"> & Partial<Post>): Promise<string> =>
      outbox.post(tx, { kind: "reply", conversationId, held: isDraft, ifTakenOver: [], ...fields });

    const privately = directTo(caller.person.id);
    const privateId =
      privateReply.length > 0 ? await post({ to: privately, body: privateReply, guard: guard([]) }) : null;
    const closing = [
      ...this.privateLine(privateId, wording),
      ...output.lines,
      ...(await this.askForApprovals(tx, message, output)),
    ];
    if (reply.length + closing.length === 0) return { replyId: null, fileIds: [] };

    const conditionalLines = closing.filter((line) => typeof line !== "string");
    const fixedLines = closing.filter((line) => typeof line === "string").map(say);
    const isForAnyone = caller.audience.kind === "open" || (output.onlyHandsOff && !isStaff(caller.person));
    const replyId = await post({
      to: inPlace(place),
      body: [...reply, ...fixedLines],
      conditionalLines,
      ...(output.deliveryRef && { deliveryRef: output.deliveryRef }),
      ...(caller.audience.kind === "staff" && { urgency: "foremost" }),
      ifTakenOver: [...receipts, ...fixedLines],
      ...(!isForAnyone && { guard: guard([...receipts, ...fixedLines]) }),
    });

    const fileIds: string[] = [];
    const postIds = privateId ? [privateId, replyId] : [replyId];
    for (const [index, file] of output.files.entries()) {
      const fileId = await storeOwnFile(tx, message, index, file);
      const to = privateId ? privately : inPlace(place);
      fileIds.push(fileId);
      postIds.push(await post({ to, fileId, body: [say(file.name)], guard: guard([]) }));
    }
    if (isDraft) {
      const inPlaceAnswer = [...reply, ...fixedLines, ...conditionalLines.map(({ ifSent }) => say(ifSent))];
      await drafts.offer(tx, message, postIds, replyAsText(privateId ? privateReply : inPlaceAnswer));
    }
    return { replyId, fileIds };
  }

  private privateLine(postId: string | null, wording: Wording): ConditionalLine[] {
    if (!postId) return [];
    const [ifSent, otherwise] = [wording("answered_privately"), wording("cannot_answer_privately")];
    return [{ postId, ifSent, otherwise, isAboutAnswer: true }];
  }

  private async askForApprovals(
    tx: Transaction,
    message: TurnMessage,
    output: TurnOutput,
  ): Promise<DeskLine[]> {
    const { approvals } = this.options;
    const { wording } = message.voice;
    const otherwise = wording("approval_unseen");
    const lineAboutCard = {
      ifSent: wording("approval_asked"),
      ifQueued: wording("approval_queued"),
      correction: wording("approval_at_last"),
    };
    if (output.approvalEnding) await approvals.end(tx, output.approvalEnding);
    const lines: DeskLine[] = [];
    for (const request of output.approvals) {
      const postId = await approvals.ask(tx, actorOf(message), request);
      lines.push(postId ? { postId, ...lineAboutCard, otherwise } : otherwise);
    }
    return lines;
  }
}
