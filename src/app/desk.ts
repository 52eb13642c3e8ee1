import { PLATFORMS } from "../../adapters/platforms.ts";
import { createWebAdapter } from "../../adapters/web/adapter.ts";
import { createWebhooks } from "../../adapters/webhook/adapter.ts";
import { isSameQuestion } from "../../mcp-servers/knowledge/saved/matching.ts";
import { findCustomer } from "../customers/store.ts";
import { Publishing } from "../desk/answers/publishing.ts";
import { CardBoard } from "../desk/cards/board.ts";
import { cardSubscriber } from "../desk/cards/subscriber.ts";
import { ChannelQuestions } from "../desk/channel-questions.ts";
import { newOwnerSubscriber } from "../desk/console-news.ts";
import { CARD_RETRY_TIMER, cardRetry } from "../desk/deliveries.ts";
import { DIGEST_TIMER, digestTimer } from "../desk/digest.ts";
import type { FormSource } from "../desk/features.ts";
import { Homes } from "../desk/home/homes.ts";
import { lostClaimSubscriber } from "../desk/lost-claims.ts";
import { CARD_MEMORY_TIMER, cardMemoryTimer } from "../desk/memory/changes.ts";
import { noticeSubscriber } from "../desk/notices.ts";
import { routeFor, targetsFor } from "../desk/policy/rules.ts";
import type { Policy } from "../desk/policy/schema.ts";
import { staffNamedIn } from "../desk/policy/staffing.ts";
import { REPLY_MAIL_TIMER, replyMail } from "../desk/reply-mail.ts";
import { Staffing } from "../desk/staffing.ts";
import type { LinkTo } from "../desk/ticket-list.ts";
import { TICKETLESS_TIMER, TicketlessAlerts } from "../desk/turns/ticketless.ts";
import { WATCH_TIMER, Watcher } from "../desk/watching/watcher.ts";
import type { Adapter, Adapters } from "../domain/adapter.ts";
import type { Place } from "../domain/message.ts";
import { openIncidentOfTicket } from "../incidents/store.ts";
import { incidentOnCard, incidentSubscriber } from "../incidents/subscriber.ts";
import type { Log } from "../infra/log.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { Voices } from "../languages/voices.ts";
import { Outbox } from "../messaging/outbox/outbox.ts";
import type { TimerKind } from "../messaging/timers.ts";
import { APPROVAL_TIMER, Approvals } from "../pending/approvals.ts";
import { Autonomy } from "../pending/autonomy/autonomy.ts";
import { badRatingSubscriber } from "../pending/autonomy/complaints.ts";
import { Drafts } from "../pending/drafts.ts";
import { Identity } from "../people/identity.ts";
import type { Roster } from "../people/roster.ts";
import { namedLeads } from "../people/roster.ts";
import { StaffDirectory } from "../people/staff-directory.ts";
import type { ClockRules } from "../tickets/clocks.ts";
import type { TicketCommands } from "../tickets/commands.ts";
import { EngineeringCommands } from "../tickets/engineering.ts";
import { EventLog, type HoldCheck } from "../tickets/event-log.ts";
import type { TicketSubscriber } from "../tickets/events.ts";
import { HandlingCommands } from "../tickets/handling.ts";
import { formatTime } from "../tickets/hours.ts";
import { merge } from "../tickets/merging.ts";
import { ReplyCommands } from "../tickets/replies.ts";
import { RequestCommands } from "../tickets/requests.ts";
import { ticketTimers } from "../tickets/timers.ts";
import { issueFormText } from "../trackers/commands/commands.ts";
import { awaitsIssue } from "../trackers/standing.ts";
import { issuesOnCard, trackerSubscriber } from "../trackers/subscriber.ts";
import { Webhooks } from "../webhooks/subscriber.ts";
import type { Config } from "./config.ts";

/** What is built for every process, also for a command that only changes records. Modules are handed single members. */
export interface Desk {
  db: Database;
  log: Log;
  policy: Policy;
  voices: Voices;
  roster: Roster;
  adapters: Adapters;
  identity: Identity;
  outbox: Outbox;
  board: CardBoard;
  tickets: TicketCommands;
  alerts: TicketlessAlerts;
  approvals: Approvals;
  drafts: Drafts;
  autonomy: Autonomy;
  staffing: Staffing;
  staff: StaffDirectory;
  watcher: Watcher;
  channels: ChannelQuestions;
  homes: Homes;
  publishing: Publishing;
  linkTo: LinkTo;
  wake: Wake;
  /** Queues an event for the webhooks that want it. */
  publish: Webhooks["publish"];
  formSource: FormSource;
  timers: Record<string, TimerKind>;
}

export interface DeskOptions {
  config: Config;
  db: Database;
  log: Log;
  /** The chat platforms that this process has opened. */
  chats?: Adapter[];
  /** Without it, what is posted waits for a running service's sweeper. */
  wake?: Wake;
  /** They run after the built-in ones. */
  subscribers?: TicketSubscriber[];
}

function rosterOf({ settings, policy }: Config): Roster {
  const channels = [...policy.routing.map(({ channel }) => channel), policy.tickets.cards];
  return {
    triage: settings.DESKHAND_TRIAGE ?? null,
    leads: settings.DESKHAND_LEADS,
    staff: [...settings.DESKHAND_STAFF, ...staffNamedIn(policy.assignment, policy.on_call)],
    cardChannels: channels.filter((channel) => typeof channel === "string"),
    ruleLeads: policy.routing.flatMap(({ leads }) => leads ?? []),
  };
}

async function adaptersOf({
  config: { settings, policy, mail },
  db,
  chats = [],
}: DeskOptions): Promise<Adapters> {
  const adapters = [
    ...chats,
    createWebAdapter(async (id) => (await findCustomer(db, id))?.name, settings.PUBLIC_URL),
    ...(mail ? [await mail()] : []),
    ...(Object.keys(policy.webhooks).length > 0 ? [createWebhooks(policy.webhooks)] : []),
  ];
  return new Map(adapters.map((adapter) => [adapter.platform, adapter]));
}

export async function createDesk(options: DeskOptions): Promise<Desk> {
  const { config, db, log, wake = async () => {} } = options;
  const { policy } = config;
  const { hours } = policy;
  const roster = rosterOf(config);
  const { triage } = roster;
  const adapters = await adaptersOf(options);
  const voices = new Voices({
    botName: policy.bot.name,
    templates: policy.templates,
    translations: policy.translations,
    formatTime: (time, locale) => formatTime(hours, time, locale),
  });
  const outbox = new Outbox(wake);
  const linkTo = (place: Place): string | null => adapters.get(place.platform)?.linkTo(place) ?? null;
  const clockRules: ClockRules = { hours, targetsFor: (traits) => targetsFor(policy, traits) };
  const board = new CardBoard({
    outbox,
    hours,
    route: (traits, isEscalated) => routeFor(policy, roster, traits, isEscalated),
    linkTo,
    chatPlatforms: [...PLATFORMS.keys()],
    sources: [incidentOnCard, issuesOnCard(Object.keys(policy.trackers).length > 0)],
  });
  const staffing = new Staffing(policy);
  const webhooks = new Webhooks(policy.webhooks, outbox, clockRules);
  const missedReplies = replyMail({
    outbox,
    voices,
    afterMs: config.mail ? policy.web_chat.mail_after : null,
    origins: config.web.WEB_CHAT_ORIGINS,
  });
  const autonomy = new Autonomy({ outbox, roster, rule: policy.autonomy });

  // In the order in which their posts are queued. The first two change what a card will show.
  const subscribers: TicketSubscriber[] = [
    incidentSubscriber,
    trackerSubscriber,
    noticeSubscriber({ outbox, voices, ratingPauseMs: policy.ratings.at_most_every }),
    cardSubscriber({ board, outbox, hours, leads: namedLeads(roster), staffing, log }),
    lostClaimSubscriber(board),
    newOwnerSubscriber,
    webhooks.subscriber,
    missedReplies.subscriber,
    badRatingSubscriber(autonomy),
    ...(options.subscribers ?? []),
  ];
  const silence = { nudgeAfterMs: policy.tickets.nudge_after, closeAfterMs: policy.tickets.close_after };
  const isHeld: HoldCheck = async (sql, id) =>
    (await openIncidentOfTicket(sql, id)) !== null || awaitsIssue(sql, id);
  const events = new EventLog(clockRules, silence, subscribers, staffing.chooseOwner, isHeld);
  const tickets: TicketCommands = {
    requests: new RequestCommands(events),
    handling: new HandlingCommands(events, outbox),
    replies: new ReplyCommands(events, outbox, voices),
    engineering: new EngineeringCommands(events),
    merge: (tx, actor, input) => merge(events, tx, actor, input),
  };

  const alerts = new TicketlessAlerts({
    outbox,
    requests: tickets.requests,
    roster,
    onAlert: webhooks.onTicketlessAlert,
    onMerged: webhooks.onTicketlessAlertMerged,
  });
  const watcher = new Watcher({
    requests: tickets.requests,
    board,
    rules: clockRules,
    afterMs: policy.unanswered.ticket_after,
  });
  const approvals = new Approvals({ outbox, roster, voices, expireAfterMs: policy.approvals.expire_after });
  const identity = new Identity(db, roster);
  return {
    db,
    log,
    policy,
    voices,
    roster,
    adapters,
    identity,
    outbox,
    board,
    tickets,
    alerts,
    approvals,
    drafts: new Drafts({ outbox, triage, linkTo, voices, autonomy }),
    autonomy,
    staffing,
    staff: new StaffDirectory({ db, adapters, roster, among: policy.assignment.among }),
    watcher,
    channels: new ChannelQuestions({ db, outbox, adapters, roster, handling: tickets.handling }),
    homes: new Homes({ db, adapters, identity, voices, linkTo, log }),
    publishing: new Publishing({ db, adapters, identity, autonomy, isSameQuestion }),
    linkTo,
    wake,
    publish: (tx, event) => webhooks.publish(tx, event),
    formSource: issueFormText,
    timers: {
      ...ticketTimers(events, outbox, voices, silence),
      [REPLY_MAIL_TIMER]: missedReplies.timer,
      [WATCH_TIMER]: watcher.timer,
      [CARD_RETRY_TIMER]: cardRetry(board),
      [CARD_MEMORY_TIMER]: cardMemoryTimer(board),
      [TICKETLESS_TIMER]: { fire: alerts.openTicket },
      [APPROVAL_TIMER]: { fire: approvals.expire },
      [DIGEST_TIMER]: { fire: digestTimer({ outbox, hours, at: policy.digest.at, triage, linkTo }) },
    },
  };
}
