import type { Understanding } from "../../domain/acts.ts";
import { findAct, topicOf } from "../../domain/acts.ts";
import type { HandoffReason } from "../../domain/turn.ts";
import type { WatchReading } from "./store.ts";

// Which messages count as requests, and how pressing each is.

const EMOJI = /:[\w+-]+:/g;
const SURELY_SOLVED = 0.9;
const SENSITIVE: HandoffReason[] = ["security", "privacy", "leaving"];

/** `before` is someone else's message just before it, if there is one. In doubt it counts: a quiet card is the cheap mistake. */
export function isRequest(
  { kind, acts, mayMean, request }: Understanding,
  before: string | null,
  isFirst = false,
): boolean {
  const isOnlyEmoji = request !== "" && !/[\p{L}\p{N}?]/u.test(request.replace(EMOJI, ""));
  if (isOnlyEmoji) return false;
  switch (kind) {
    case "problem":
    case "person":
      return true;
    case "request":
      return mayMean?.intent !== "small_talk" || request.includes("?");
    case "unclear":
      return request !== "" && mayMean?.intent !== "small_talk";
    case "lead_in":
      return request.includes("?");
    case "answer":
      return findAct(acts, "answer") !== undefined && before?.includes("?") === true;
    case "thanks":
      // "It's gone" can be said of a fault or of the whole service. With nothing before it, it is not taken on trust.
      return (
        isFirst &&
        acts.some(({ type, confidence }) => type === "solved" && confidence > 0 && confidence < SURELY_SOLVED)
      );
    default:
      return false;
  }
}

/** Thanks end a request only after someone has said something. Straight after it, they are manners. */
export function endsRequest({ kind, acts }: Understanding, before: string | null): boolean {
  return (
    kind !== "problem" && (findAct(acts, "solved") !== undefined || (kind === "thanks" && before !== null))
  );
}

export function isPressing({ isUrgent, acts, mayMean }: Understanding): boolean {
  return isUrgent || [...acts, mayMean].some((one) => one?.topic === "outage");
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
