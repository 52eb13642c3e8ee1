import type { Adapters } from "../../domain/adapter.ts";
import { directTo } from "../../domain/adapter.ts";
import type { Mode } from "../../domain/modes.ts";
import { MODE_MEANINGS, modeProblem } from "../../domain/modes.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Address } from "../../domain/people.ts";
import { address, mayShowRecords } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { describeApproval, pendingApprovals } from "../../pending/approvals.ts";
import { signInLink } from "../../people/sign-ins.ts";
import { actorOf } from "../../tickets/actor.ts";
import { setMode, setPaused } from "../channels.ts";
import { audited } from "./audited.ts";
import type { Command } from "./read.ts";

export interface DeskCommandOptions {
  outbox: Outbox;
  adapters: Adapters;
  triage: Address | null;
  publicUrl: string;
}

type DeskCommand = Extract<Command, { name: "approvals" | "console" | "mode" | "pause" }>;

async function listApprovals(sql: Sql, { caller }: TurnMessage): Promise<Outcome> {
  if (!mayShowRecords(caller))
    return refuse("Others can read this conversation. Ask me in a direct message.");
  const lines = (await pendingApprovals(sql)).map(describeApproval);
  if (lines.length === 0) return { text: "No approval is waiting." };
  return { text: `${lines.join("\n")}\nA lead can say “approve” or “decline” with the number.` };
}

/** What staff type that is about the desk, and no one ticket. */
export class DeskCommands {
  private readonly options: DeskCommandOptions;

  constructor(options: DeskCommandOptions) {
    this.options = options;
  }

  async run(tx: Transaction, message: TurnMessage, command: DeskCommand): Promise<Outcome> {
    const { person } = message.caller;
    if (command.name === "approvals") return listApprovals(tx, message);
    if (command.name === "console") return this.sendSignInLink(tx, message);
    if (person.role !== "lead")
      return audited(tx, actorOf(message), { action: command.name }, async () =>
        refuse("Only a lead can do that."),
      );
    if (command.name === "mode") return this.changeMode(tx, message, command.mode);
    return { text: await setPaused(tx, command.paused, person) };
  }

  private async changeMode(sql: Sql, { caller, place }: TurnMessage, mode: Mode): Promise<Outcome> {
    if (place.kind === "direct") return refuse("Say that in the channel that you mean.");
    const problem = modeProblem(mode, this.options.triage);
    if (problem) return refuse(problem);
    await setMode(sql, address(place.platform, place.channel), mode, caller.person);
    return { text: `This channel is now in ${mode} mode: ${MODE_MEANINGS[mode]}.` };
  }

  /** The link is in no conversation, since other staff can read those in the console. */
  private async sendSignInLink(
    tx: Transaction,
    { caller: { person }, place }: TurnMessage,
  ): Promise<Outcome> {
    const { outbox, adapters, publicUrl } = this.options;
    if (!adapters.get(place.platform)?.channels)
      return refuse("I can't send a link here. Run `deskhand console` for one.");
    const url = await signInLink(tx, publicUrl, person);
    const body: Reply = [
      { type: "link", label: "Open the console", url },
      say("It works once, for 10 minutes."),
    ];
    await outbox.post(tx, { kind: "notice", conversationId: null, to: directTo(person.id), body });
    return { text: "I've sent you a link in a direct message.", quiet: place.kind === "direct" };
  }
}
