import { PLATFORMS } from "../../../adapters/platforms.ts";
import { readCommand } from "../../desk/commands/read.ts";
import { MAIL, WEBHOOK } from "../../domain/adapter.ts";
import { outdatePreviews } from "../../incidents/data.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import { markMessages, markPosts, type WaitingPosts, waitingCommands } from "../../messaging/restore.ts";
import { markApprovals, markConfirmations } from "../../pending/restore.ts";

// What waited in a backup may have been done afterwards, by the database that was lost.

export interface WaitingWork extends WaitingPosts {
  messages: number;
  /** The ids of those whose call goes to another system, where it may have run. */
  approvalsInDoubt: string[];
}

/** The approvals that a waiting message grants. It would run them again with nobody looking. */
async function grantedByWaitingMessages(sql: Sql): Promise<Set<string>> {
  const granted = new Set<string>();
  for (const { press, text } of await waitingCommands(sql)) {
    const command = press ? null : readCommand(text);
    if (press?.action === "approve") granted.add(press.id);
    if (command?.name === "approval" && command.approves) granted.add(String(Number(command.id)));
  }
  return granted;
}

export async function markWaitingWork(sql: Sql, backedUpAt: Date): Promise<WaitingWork> {
  const posts = await markPosts(sql, {
    searchable: [...PLATFORMS].filter(([, kind]) => kind.canReadBack).map(([name]) => name),
    outside: [...PLATFORMS.keys(), MAIL, WEBHOOK],
  });
  const messages = await markMessages(sql);
  await markConfirmations(sql);
  await outdatePreviews(sql);
  const approvalsInDoubt = await markApprovals(sql, backedUpAt, await grantedByWaitingMessages(sql));
  return { ...posts, messages, approvalsInDoubt };
}
