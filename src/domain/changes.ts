/**
 * What open pages are told has changed. `decisions` are approvals and drafts, `failures` are failed messages and posts,
 * and `desk` is the pause, the channels' modes and who is away.
 */
export type Topic = "tickets" | "conversations" | "accounts" | "decisions" | "failures" | "desk" | "health";
