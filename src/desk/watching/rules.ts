import type { Understanding } from "../../domain/acts.ts";
import { findAct, topicOf } from "../../domain/acts.ts";
import type { Content } from "../../domain/message.ts";
import { shareOfWords } from "../../domain/problems.ts";
import type { HandoffReason } from "../../domain/turn.ts";
import type { Before } from "../../messaging/conversations.ts";
import type { Watch, WatchReading } from "./store.ts";

// Which messages count as requests, and how pressing each is.

/** The adapters take a colon off the start of a message. */
const EMOJI = /(?:^|:)[\w+-]+:/g;
const SURELY_SOLVED = 0.9;
/** The share of a question's telling words that a rewording keeps. */
const SAME_QUESTION = 0.3;
const SENSITIVE: HandoffReason[] = ["security", "privacy", "leaving"];

/** In doubt it counts, since a quiet card is the cheap mistake. `before` is null for a conversation's first message. */
export function isRequest({ kind, acts, mayMean, request }: Understanding, before: Before | null): boolean {
  const isOnlyEmoji = request !== "" && !hasWords(request);
  if (isOnlyEmoji) return false;
  // A faint "it works" that answers nobody is as often sarcasm, or the start of a complaint.
  const mayBeSolved = mayMean?.topic === "solved";
  const mayBeChatter = mayMean?.intent === "small_talk" && (!mayBeSolved || before?.isToWriter === true);
  switch (kind) {
    case "problem":
    case "person":
      return true;
    case "request":
      return !mayBeChatter || request.includes("?");
    case "unclear":
      return request !== "" && !mayBeChatter;
    case "lead_in":
      return request.includes("?");
    case "answer":
      return (
        findAct(acts, "answer") !== undefined && before?.isToWriter === true && before.text.includes("?")
      );
    case "thanks":
      // "It's gone" can be said of a fault or of the whole service. With nothing before it, it is not taken on trust.
      return (
        before === null &&
        acts.some(({ type, confidence }) => type === "solved" && confidence < SURELY_SOLVED)
      );
    case "chatter":
      return acts.some(({ topic }) => topic === "annoyed");
    default:
      return false;
  }
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}?]/u.test(text.replace(EMOJI, ""));
}

/** "It works now, but…" may leave what was asked before it open. */
export function isSolved({ kind, acts }: Understanding): boolean {
  return kind === "thanks" && findAct(acts, "solved") !== undefined;
}

/** "Never mind the export" leaves the writer's other requests open. Words that name none mean all. */
export function settledBy(text: string, watches: Watch[]): Watch[] {
  const named = watches.filter(({ words }) => shareOfWords(words, text) > 0);
  return named.length > 0 ? named : watches;
}

/** After the bot could not help, its asker lets the matter go with a press, a no, a thanks, or by putting it another way. */
export function movesOnFrom(
  unanswered: string,
  { press, text }: Content,
  { kind, acts }: Understanding,
): boolean {
  return (
    press !== undefined ||
    kind === "thanks" ||
    acts.some(({ type, topic }) => type === "answer" || topic === "thanks") ||
    shareOfWords(unanswered, text) >= SAME_QUESTION
  );
}

/** It does not wait for the policy's time. */
export function isPressing(understanding: Understanding): boolean {
  const { acts, mayMean } = understanding;
  return reasonFor(understanding) !== null || [...acts, mayMean].some((one) => one?.topic === "outage");
}

function reasonFor(understanding: Understanding): HandoffReason | null {
  const { acts, isSure, isUrgent } = understanding;
  if (isUrgent) return "urgent";
  if (!isSure) return null;
  if (findAct(acts, "dispute")) return "billing";
  if (findAct(acts, "want_person")) return "asked";
  return SENSITIVE.find((topic) => topic === findAct(acts, "sensitive")?.topic) ?? null;
}

export function readingOf(understanding: Understanding): WatchReading {
  const { acts, isSure } = understanding;
  const reason = reasonFor(understanding);
  const known = isSure ? acts : [];
  return {
    topic: known[0] ? topicOf(known[0]) : null,
    intents: known.map(({ intent }) => intent),
    priority: reason === "urgent" || reason === "billing" || reason === "security" ? "high" : "medium",
    reason,
  };
}
