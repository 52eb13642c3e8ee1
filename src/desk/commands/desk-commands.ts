import type { Adapters } from "../../domain/adapter.ts";
import { directTo } from "../../domain/adapter.ts";
import { channelOf } from "../../domain/message.ts";
import type { Mode } from "../../domain/modes.ts";
import { MODE_MEANINGS, modeProblem } from "../../domain/modes.ts";
import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Address } from "../../domain/people.ts";
import { mayShowRecords } from "../../domain/people.ts";
import type { Reply } from "../../domain/reply.ts";
import { say } from "../../domain/reply.ts";
import { plural } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Database, Sql, Transaction, TransactionStep } from "../../infra/postgres/database.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { describeApproval, pendingApprovals } from "../../pending/approvals.ts";
import type { Autonomy } from "../../pending/autonomy/autonomy.ts";
import type { Roster } from "../../people/roster.ts";
import { signInLink } from "../../people/sign-ins.ts";
import type { StaffDirectory } from "../../people/staff-directory.ts";
import { actorOf, ONLY_LEADS } from "../../tickets/actor.ts";
import { unlinkedChannels } from "../channel-list.ts";
import { setMode, setModeEverywhere, setPaused } from "../channels.ts";
import type { LinkTo } from "../ticket-list.ts";
import type { AccountCommands } from "./accounts.ts";
import { audited } from "./audited.ts";
import { decideNamedTopic, showTopics } from "./autonomy.ts";
import type { AccountCommand, DeskCommand, TeamCommand } from "./command.ts";
import { showQueue } from "./queue.ts";
import type { TeamCommands } from "./team.ts";
import { HELP } from "./usage.ts";

export interface DeskCommandOptions {
  outbox: Outbox;
  adapters: Adapters;
  db: Database;
  roster: Roster;
  publicUrl: string;
  linkTo: LinkTo;
  isChannel(linked: Address): boolean;
  staff: StaffDirectory;
  team: TeamCommands;
  accounts: AccountCommands;
  autonomy: Autonomy;
}

const OTHERS_CAN_READ = "Others can read this conversation. Ask me in a direct message.";

async function listApprovals(sql: Sql, { caller }: TurnMessage): Promise<Outcome> {
  if (!mayShowRecords(caller)) return refuse(OTHERS_CAN_READ);
  const lines = (await pendingApprovals(sql)).map(describeApproval);
  if (lines.length === 0) return { text: "No approval is waiting." };
  return {
    text: `${lines.join("\n")}\nA lead can say “approve” or “decline” with the number. “decline 7: your reason” tells the asker why.`,
  };
}

/** What staff type that is about the desk, and no one ticket. */
export class DeskCommands {
  private readonly options: DeskCommandOptions;

  constructor(options: DeskCommandOptions) {
    this.options = options;
  }

  /** The platform is asked who the staff are here, since that cannot be done in a transaction. */
  async prepare(
    message: TurnMessage,
    command: DeskCommand | TeamCommand | AccountCommand,
  ): Promise<TransactionStep<Outcome>> {
    const { staff, team, accounts } = this.options;

    const logged =
      (run: TransactionStep<Outcome>): TransactionStep<Outcome> =>
      (tx) =>
        audited(tx, actorOf(message), { action: command.name }, () => run(tx));
    if ("account" in command) return logged(await accounts.prepare(message, command));
    if (command.name === "mode" && command.isEverywhere)
      return this.prepareModeEverywhere(message, command.mode);
    if ("who" in command || command.name === "team") await staff.refreshWith(message.content.mentions);
    if (command.name === "away" || command.name === "back")
      return logged((tx) => team.setAway(tx, message, command));
    if (command.name !== "team") return (tx) => this.run(tx, message, command);
    return async (tx) => (mayShowRecords(message.caller) ? team.list(tx) : refuse(OTHERS_CAN_READ));
  }

  private async run(tx: Transaction, message: TurnMessage, command: DeskCommand): Promise<Outcome> {
    const { person } = message.caller;
    if (command.name === "help") return { text: HELP };
    if (command.name === "queue")
      return mayShowRecords(message.caller)
        ? showQueue(tx, person, command.only, this.options.linkTo)
        : refuse(OTHERS_CAN_READ);
    if (command.name === "approvals") return listApprovals(tx, message);
    if (command.name === "autonomy" || "topic" in command) return this.onTopics(tx, message, command);
    if (command.name === "console") return this.sendSignInLink(tx, message);
    if (person.role !== "lead")
      return audited(tx, actorOf(message), { action: command.name }, async () => refuse(ONLY_LEADS));
    if (command.name === "mode") return this.changeMode(tx, message, command.mode);
    return { text: await setPaused(tx, command.paused, person) };
  }

  private async onTopics(
    tx: Transaction,
    message: TurnMessage,
    command: Extract<DeskCommand, { name: "autonomy" } | { topic: string }>,
  ): Promise<Outcome> {
    const { autonomy } = this.options;
    if (!mayShowRecords(message.caller)) return refuse(OTHERS_CAN_READ);
    return command.name === "autonomy"
      ? showTopics(tx, autonomy, command.about)
      : decideNamedTopic(tx, autonomy, actorOf(message), command);
  }

  private async changeMode(sql: Sql, { caller, place }: TurnMessage, mode: Mode): Promise<Outcome> {
    if (place.kind === "direct") return refuse("Say that in the channel that you mean.");
    const problem = modeProblem(mode, this.options.roster.triage);
    if (problem) return refuse(problem);
    await setMode(sql, channelOf(place), mode, caller.person);
    return { text: `This channel is now in ${mode} mode: ${MODE_MEANINGS[mode]}.` };
  }

  private async prepareModeEverywhere(message: TurnMessage, mode: Mode): Promise<TransactionStep<Outcome>> {
    const { db, adapters, roster, isChannel } = this.options;
    const { person } = message.caller;
    const problem = person.role === "lead" ? modeProblem(mode, roster.triage) : ONLY_LEADS;
    if (problem)
      return (tx) => audited(tx, actorOf(message), { action: "mode" }, async () => refuse(problem));
    const unlinked = await unlinkedChannels(db, [...adapters.values()], roster);
    const withOutsiders = unlinked.filter(({ hasOutsiders }) => hasOutsiders).map(({ channel }) => channel);
    return async (tx) => {
      const changed = await setModeEverywhere(tx, mode, person, { roster, withOutsiders, isChannel });
      return {
        text: `I've put ${plural(changed.length, "channel")} in ${mode} mode, and those that are linked later will follow. Internal channels stay as they were.`,
      };
    };
  }

  /** The link is in no conversation, since other staff can read those in the console. */
  private async sendSignInLink(
    tx: Transaction,
    { caller: { person }, place }: TurnMessage,
  ): Promise<Outcome> {
    const { outbox, adapters, publicUrl } = this.options;
    if (!adapters.get(place.platform)?.channels)
      return refuse("I can't send a link here. Run “deskhand console” for one.");
    const url = await signInLink(tx, publicUrl, person);
    const body: Reply = [
      { type: "link", label: "Open the console", url },
      say("It works once, for 10 minutes."),
    ];
    await outbox.post(tx, { kind: "notice", conversationId: null, to: directTo(person.id), body });
    return { text: "I've sent you a link in a direct message.", quiet: place.kind === "direct" };
  }
}
