import { isChannelAddress, PLATFORMS } from "../../adapters/platforms.ts";
import { AnswerCommands } from "../desk/answers/commands.ts";
import { AccountCommands } from "../desk/commands/accounts.ts";
import { DeskCommands } from "../desk/commands/desk-commands.ts";
import { Dispatcher } from "../desk/commands/dispatcher.ts";
import { Presses } from "../desk/commands/presses.ts";
import { TeamCommands } from "../desk/commands/team.ts";
import { TicketActions } from "../desk/commands/ticket-actions.ts";
import { TicketEdits } from "../desk/commands/ticket-edits.ts";
import type { FindKnownProblem, StaffCommands } from "../desk/features.ts";
import { Reception } from "../desk/reception.ts";
import { Takeovers } from "../desk/takeovers.ts";
import { TurnEndings } from "../desk/turns/endings.ts";
import { deskTurns } from "../desk/turns/handler.ts";
import { TurnPosts } from "../desk/turns/posts.ts";
import { assess } from "../desk/turns/situation.ts";
import { StreamRules } from "../desk/turns/stream-rules.ts";
import { TurnTickets } from "../desk/turns/to-tickets.ts";
import type { Place } from "../domain/message.ts";
import type { Address, Caller } from "../domain/people.ts";
import type { Agent } from "../domain/turn.ts";
import { WEB } from "../domain/web.ts";
import type { Translator } from "../languages/translator.ts";
import { canMail } from "../messaging/mail.ts";
import type { TurnHandler } from "../messaging/turns/runner.ts";
import { ApprovalDecisions } from "../pending/approval-decisions.ts";
import { confirmationStore } from "../pending/confirmations.ts";
import { verificationStep } from "../people/verification.ts";
import { linkByVouchedAddress } from "../people/vouched.ts";
import type { Gateway } from "../tools/gateway.ts";
import type { Desk } from "./desk.ts";
import { surfaceSteps } from "./surfaces.ts";

export interface Turns {
  reception: Reception;
  handler: TurnHandler;
  presses: Presses;
}

export interface TurnsOptions {
  publicUrl: string;
  translator: Translator | null;
  streamsWords: boolean;
  features: StaffCommands[];
  findKnownProblem: FindKnownProblem;
}

/** Wires the way of a message through the desk. */
export function createTurns(
  desk: Desk,
  agent: Agent,
  gateway: Gateway,
  { publicUrl, translator, streamsWords, features, findKnownProblem }: TurnsOptions,
): Turns {
  const { db, log, policy, voices, roster, adapters, identity, outbox, board, alerts, approvals, drafts } =
    desk;
  const { staff, staffing, watcher, channels, linkTo, autonomy } = desk;
  const { requests, handling, replies } = desk.tickets;
  const { hours } = policy;
  const { skim, understand } = agent;
  const takeovers = new Takeovers(outbox, replies);

  const identify = async (asker: Address, place: Place): Promise<Caller | null> => {
    const adapter = adapters.get(place.platform);
    return adapter ? identity.identify(adapter, asker, place) : null;
  };
  const decisions = new ApprovalDecisions({ db, approvals, gateway, identify });
  const edits = new TicketEdits({ tickets: desk.tickets, hours });
  const actions = new TicketActions({
    handling,
    replies,
    requests,
    edits,
    staff,
    hours,
    voice: voices.standard,
  });
  const presses = new Presses({
    actions,
    approvals: decisions,
    drafts,
    autonomy,
    channels,
    wording: voices.standard.wording,
  });
  const team = new TeamCommands(staffing, hours);
  const accounts = new AccountCommands({ handling, adapters, identity, staff, channels });
  const deskCommands = new DeskCommands({
    db,
    outbox,
    adapters,
    roster,
    publicUrl,
    linkTo,
    isChannel: isChannelAddress,
    staff,
    team,
    accounts,
    autonomy,
  });

  const verification = { db, outbox, tickets: handling, canMail: canMail(adapters) };
  const watchedPlatforms = watcher.isOn ? [...PLATFORMS.keys(), WEB] : [];
  const situations = {
    db,
    identity,
    understand,
    pending: confirmationStore(db).pending,
    watchedPlatforms,
    reopenWithinMs: policy.tickets.reopen_within,
  };
  const tickets = new TurnTickets({ db, requests, handling, board, alerts, hours, log });
  const posts = new TurnPosts({ outbox, approvals, drafts });
  const streams = new StreamRules({ outbox, identity, streamsWords });
  return {
    reception: new Reception({
      db,
      adapters,
      identity,
      takeovers,
      skim,
      roster,
      features,
      fragmentsWithinMs: policy.bursts.within,
      isWatching: watcher.isOn,
    }),
    handler: deskTurns({
      db,
      voices,
      translator,
      identity,
      outbox,
      log,
      skim,
      linkByAddress: (adapter, sender) => linkByVouchedAddress({ db, tickets: handling }, adapter, sender),
      dispatcher: new Dispatcher({
        db,
        presses,
        actions,
        deskCommands,
        features,
        answers: new AnswerCommands({ db, outbox, publishing: desk.publishing }),
        skim,
        hasModel: translator !== null,
        ...surfaceSteps(desk, actions, skim),
      }),
      verify: (message) => verificationStep(verification, message),
      assess: (attempt, message) => assess(situations, attempt, message),
      findKnownProblem,
      endings: new TurnEndings({ db, agent, tickets, posts, streams, takeovers, watcher, autonomy, log }),
      streams,
    }),
    presses,
  };
}
