// What Teams itself draws around a message: the AI label, citations, and the buttons to like and dislike it.

import { isSafeLink } from "../../src/domain/markdown.ts";
import type { Press } from "../../src/domain/message.ts";
import type { Reply, ReplyPart } from "../../src/domain/reply.ts";
import { truncate } from "../../src/domain/text.ts";

const MOST_CITATIONS = 20;
const TITLE_LENGTH = 80;

export interface Source {
  part: ReplyPart;
  /** Teams shows the citation where the text has this number in square brackets. */
  position: number;
  title: string;
}

/** The presses that Teams' own two buttons stand for. */
export interface Feedback {
  like: Press;
  dislike: Press;
}

function isFeedback(part: ReplyPart): boolean {
  return part.type === "buttons" && part.isFeedback === true;
}

/** Null also for a page that has nothing else, which keeps our buttons. */
export function feedbackIn(page: Reply): Feedback | null {
  const part = page.find(isFeedback);
  const [like, dislike] = part?.type === "buttons" && page.length > 1 ? part.buttons : [];
  return like && dislike ? { like: like.press, dislike: dislike.press } : null;
}

export function withoutFeedback(page: Reply): Reply {
  return feedbackIn(page) ? page.filter((part) => !isFeedback(part)) : page;
}

export function numberSources(page: Reply): Source[] {
  return page
    .flatMap((part) => ("source" in part && part.source ? { part, title: part.source } : []))
    .slice(0, MOST_CITATIONS)
    .map((source, index) => ({ ...source, position: index + 1 }));
}

function citation({ part, position, title }: Source): object {
  return {
    "@type": "Claim",
    position,
    appearance: {
      "@type": "DigitalDocument",
      name: truncate(title, TITLE_LENGTH),
      ...(part.type === "link" && isSafeLink(part.url) && { url: part.url }),
    },
  };
}

export function labelsOf(page: Reply, sources: Source[]): { entities?: object[]; channelData?: object } {
  const isByModel = page.some((part) => "isByModel" in part && part.isByModel);
  // Teams refuses a second entity of this type, so the label and the citations share one.
  const entity = {
    type: "https://schema.org/Message",
    "@type": "Message",
    "@context": "https://schema.org",
    ...(isByModel && { additionalType: ["AIGeneratedContent"] }),
    ...(sources.length > 0 && { citation: sources.map(citation) }),
  };
  return {
    ...((isByModel || sources.length > 0) && { entities: [entity] }),
    ...(feedbackIn(page) && { channelData: { feedbackLoop: { type: "default" } } }),
  };
}
