import type { Models } from "../../graphs/common/turn-model.ts";
import { createSupportAgent } from "../../graphs/support/graph.ts";
import { queryMemory } from "../../mcp-servers/analytics/memory.ts";
import { SavedAnswerSearch } from "../../mcp-servers/knowledge/saved/search.ts";
import { memoriesIn } from "../customers/memory/items.ts";
import { AppAdmission } from "../desk/apps/admission.ts";
import { withForms } from "../desk/apps/forms.ts";
import { ChannelLife } from "../desk/channel-life/life.ts";
import type { Presses } from "../desk/commands/presses.ts";
import { isExactCommand } from "../desk/commands/read.ts";
import { deliveryListener } from "../desk/deliveries.ts";
import { endWatchOfTurn } from "../desk/watching/store.ts";
import type { Adapter, Adapters } from "../domain/adapter.ts";
import type { IntentClassifier } from "../domain/intent.ts";
import { splitAddress } from "../domain/people.ts";
import { toolsOf } from "../domain/procedures.ts";
import { say } from "../domain/reply.ts";
import type { Agent } from "../domain/turn.ts";
import type { StandIns } from "../eval/replay/stand-ins.ts";
import { publicUrlOf } from "../infra/config/settings.ts";
import type { Log } from "../infra/log.ts";
import { Checkpoints } from "../infra/postgres/checkpoints.ts";
import type { Database } from "../infra/postgres/database.ts";
import type { Wake } from "../infra/queue.ts";
import { SECOND_MS } from "../infra/time.ts";
import { Translator } from "../languages/translator.ts";
import { Inbox } from "../messaging/inbox/inbox.ts";
import { Pacer } from "../messaging/inbox/pacing.ts";
import { LEASE_MS } from "../messaging/lease.ts";
import { canMail } from "../messaging/mail.ts";
import { Sender } from "../messaging/outbox/sender.ts";
import { turnTranscript } from "../messaging/turn-transcript.ts";
import { TurnRunner } from "../messaging/turns/runner.ts";
import { committedCheckpoint } from "../messaging/turns/store.ts";
import type { ChatModel } from "../models/chat-model.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import { confirmationStore } from "../pending/confirmations.ts";
import { mistakesAgainstTools } from "../procedures/tool-check.ts";
import type { TicketSubscriber } from "../tickets/events.ts";
import { describeHours } from "../tickets/hours.ts";
import type { Gateway } from "../tools/gateway.ts";
import { waitBriefly } from "../tools/plugins/waiting.ts";
import type { Config } from "./config.ts";
import type { Desk } from "./desk.ts";
import { createDesk } from "./desk.ts";
import { createIncidents, type IncidentParts } from "./incidents.ts";
import { openModels } from "./models.ts";
import { openClassifier } from "./readers.ts";
import { SharedSources } from "./shared-sources.ts";
import { connectTools } from "./tools.ts";
import { createTrackers, type TrackerParts } from "./trackers.ts";
import { createTurns } from "./turns.ts";

export interface CoreOptions {
  config: Config;
  db: Database;
  adapters: Adapter[];
  wake: Wake;
  log: Log;
  leaseMs?: number | undefined;
  /** How long to wait for plug-ins that are starting. */
  pluginWaitMs?: number | undefined;
  subscribers?: TicketSubscriber[];
  encoder?: Encoder | null;
  /** For a replay, in place of the parts that write. */
  standIns?: StandIns;
}

/** The pipeline that every way in shares. */
export interface Core {
  desk: Desk;
  presses: Presses;
  incidents: IncidentParts;
  trackers: TrackerParts;
  agent: Agent;
  inbox: Inbox;
  runner: TurnRunner;
  sender: Sender;
  /** A sender that leaves alone the posts for any other platform. */
  senderTo(adapters: Adapters): Sender;
  gateway: Gateway;
  model: ChatModel | null;
  leaseMs: number;
}

/** What is slow to make or has a state, and is kept when the policy changes. */
export interface LastingParts {
  classifier: IntentClassifier;
  model: Models | null;
  /** Opened apart, with its own circuit breaker: parts that fail together must not cost the answer its model. */
  translating: Models | null;
  sources: SharedSources;
}

export async function openLastingParts({
  config: { settings },
  db,
  encoder = null,
  log,
}: CoreOptions): Promise<LastingParts> {
  return {
    classifier: openClassifier(settings, encoder),
    model: await openModels(settings, { db, log }),
    translating: await openModels(settings, { db, log }),
    sources: new SharedSources(),
  };
}

/** Makes all that depends on the policy. A running service calls it again for each new one, so it must start no timer. */
export async function createCore(options: CoreOptions, lasting?: LastingParts): Promise<Core> {
  const { classifier, model, translating, sources } = lasting ?? (await openLastingParts(options));
  const { config, db, adapters, wake, log, leaseMs = LEASE_MS, subscribers, encoder = null } = options;
  const { settings, policy } = config;
  const desk = await createDesk({ config, db, log, chats: adapters, wake, subscribers });
  const gateway = await connectTools(desk, config, encoder, sources, options.standIns?.tools);
  await waitBriefly(gateway.plugins, options.pluginWaitMs);
  const modelLimitMs = settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS;
  const { voices } = desk;
  const savedAnswers = new SavedAnswerSearch(db, encoder);
  const agent = createSupportAgent({
    checkpointer: options.standIns?.checkpoints ?? new Checkpoints(db),
    tools: { db, gateway, confirmations: options.standIns?.confirmations ?? confirmationStore(db) },
    transcript: turnTranscript(db, isExactCommand),
    memories: memoriesIn(db),
    async staffMember(person) {
      const adapter = desk.adapters.get(splitAddress(person).platform);
      return adapter ? desk.identity.staffMember(adapter, person) : null;
    },
    classifier,
    readClaim: encoder?.readerOf("claims"),
    findSaved: (text) => savedAnswers.find(text),
    model,
    modelLimitMs,
    modelTakesImages: settings.OPENAI_IMAGES === "on",
    character: {
      ...policy.bot,
      guidance: policy.guidance,
      wording: voices.standard.wording,
      canVerify: canMail(desk.adapters),
      describeHours: () => describeHours(policy.hours),
      formatTime: voices.standard.formatTime,
    },
    procedures: {
      all: policy.procedures,
      embedder: encoder,
      async mistakesIn(procedure) {
        await Promise.all(toolsOf(procedure).map((tool) => gateway.waitFor(tool)));
        return mistakesAgainstTools(procedure, (tool) => gateway.describe(tool));
      },
    },
    committedCheckpoint: (conversationId) => committedCheckpoint(db, conversationId),
    analytics: {
      memory: queryMemory(db, policy.hours.zone),
      timeZone: policy.hours.zone,
      font: settings.CHART_FONT,
    },
  });

  const limits = {
    messagesAMinute: policy.flood.messages_a_minute,
    thenOneEveryMs: policy.flood.then_one_every,
    leadInWaitMs: policy.bursts.wait,
  };
  const pacer = new Pacer(limits, desk.outbox, async (sql, language) => [
    say((await voices.of(sql, language)).wording("slow_down")),
  ]);
  const translator =
    translating && new Translator({ db, voices, model: translating.router, limitMs: modelLimitMs, log });
  const incidents = createIncidents(desk, agent.skim);
  const trackers = createTrackers(desk);
  const { reception, handler, presses } = createTurns(desk, agent, gateway, {
    publicUrl: publicUrlOf(settings),
    translator,
    features: [incidents.commands, trackers.commands],
    findKnownProblem: incidents.latecomers.find,
    streamsWords: settings.OPENAI_STREAMING === "on",
  });
  const channels = new ChannelLife(desk);
  const apps = new AppAdmission({
    ...desk,
    workflows: policy.workflows,
    admitPerson: (message) => reception.admit(message),
  });
  const forms = {
    ...desk,
    requests: desk.tickets.requests,
    skim: agent.skim,
    wording: voices.standard.wording,
  };
  const senderTo = (reachable: Adapters): Sender =>
    new Sender({
      db,
      adapters: reachable,
      currentReaders: (directory, guard) => desk.identity.currentReaders(directory, guard),
      listener: deliveryListener({ outbox: desk.outbox, replies: desk.tickets.replies, roster: desk.roster }),
      wake,
      log,
      leaseMs,
    });
  return {
    desk,
    presses,
    incidents,
    trackers,
    agent,
    gateway,
    model: model?.main ?? null,
    leaseMs,
    inbox: new Inbox({
      db,
      readdress: (message) => channels.learnFrom(message),
      admit: (message) =>
        message.content.app ? apps.admit(message, message.content.app) : reception.admit(message),
      onJoined: (channel) => channels.joined(channel),
      onChannelChanged: (channel, change) => channels.changed(channel, change),
      onDeleted: (turnId) => endWatchOfTurn(db, turnId),
      pacer,
      wake,
      log,
    }),
    runner: new TurnRunner({
      db,
      adapters: desk.adapters,
      handler: withForms(handler, forms),
      wake,
      log,
      leaseMs,
      modelTurnsAtOnce: settings.WORKER_CONCURRENCY,
    }),
    sender: senderTo(desk.adapters),
    senderTo,
  };
}
