import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DateTime } from "luxon";
import { expect, inject, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/app/config.ts";
import { createDesk } from "../../src/app/desk.ts";
import { startService } from "../../src/app/service.ts";
import { openTerminalChat } from "../../src/app/terminal-chat.ts";
import { replyAsText } from "../../src/domain/reply.ts";
import { transaction } from "../../src/infra/postgres/database.ts";
import { link, unlink } from "../../src/people/links.ts";
import { COMMAND_LINE } from "../../src/tickets/actor.ts";
import { fakeModel } from "./fake-model.ts";
import { BOT, deliver, fakeSlack } from "./fake-slack.ts";
import { fakeTeams, PEOPLE, TRIAGE } from "./fake-teams.ts";
import { scratchFolder, silentLog, testDatabase, until } from "./servers.ts";

export const DESK = {
  DESKHAND_TRIAGE: "slack:CTRIAGE",
  DESKHAND_LEADS: "slack:ULEAD",
  DESKHAND_STAFF: "slack:USTAFF",
};

/** A database with the demo data, and a model if one is wanted. */
async function basics(withModel, env, policy, ownDatabase?) {
  const DESKHAND_CONFIG = join(scratchFolder(), "deskhand.yaml");
  // Many tests have several people say the same, and a proposal would come among their cards at any moment.
  const quiet = {
    bursts: { wait: "0s", within: "0s" },
    incidents: { within: "off" },
    // The digest's time has just passed, so that it comes only when a test fires it.
    digest: { at: DateTime.utc().minus({ minutes: 1 }).toFormat("HH:mm") },
  };
  writeFileSync(DESKHAND_CONFIG, stringify({ ...quiet, ...policy }));
  const database = ownDatabase ?? (await testDatabase());
  const model = withModel ? await fakeModel() : null;
  return {
    ...database,
    model,
    env: {
      PORT: "0",
      DATA_DIR: inject("dataDir"),
      DATABASE_URL: database.url,
      DESKHAND_CONFIG,
      DESKHAND_ENCODER: "off",
      ...model?.env,
      ...env,
    },
    storage: { db: database.db, url: database.url, isDemo: true },
    /** The tickets that were opened during the test. */
    newTickets: () => database.rows("select * from tickets where requester is not null order by id"),
    /** Makes timers of this kind due, and waits for them to fire. */
    async fire(kind) {
      const { rows } = await database.db.query(
        "update timers set due_at = now() - interval '1 day' where kind = $1 returning subject",
        [kind],
      );
      expect(rows).not.toEqual([]);
      await until(
        async () =>
          (await database.rows("select from timers where due_at < now() - interval '1 hour'")).length === 0,
      );
      await this.settled();
    },
    /** Waits until every message has its outcome and every post has gone. */
    settled: () =>
      until(async () => {
        const busy = await database.rows(
          `select from inbox where status = 'pending' union all select from outbox where status = 'pending'
           union all select from timers where kind = 'unanswered' and due_at <= now()`,
          [],
        );
        return busy.length === 0;
      }),
  };
}

/** The platforms and all that the service needs, with no service yet. `url` is to be set by whoever starts one. */
export async function surroundings({
  withModel = false,
  withTeams = false,
  env = {},
  policy = {},
  database = undefined,
} = {}) {
  const slack = await fakeSlack();
  const teams = withTeams ? await fakeTeams() : null;
  const world = {
    ...(await basics(withModel, { ...slack.env, ...teams?.env, ...DESK, ...env }, policy, database)),
    slack,
    teams,
    serviceUrl: "",
    async link(id, customerId) {
      const { tickets } = await createDesk({ config: loadConfig(world.env), db: world.db, log: silentLog });
      const who = id.includes(":") ? id : `slack:${id}`;
      await transaction(world.db, (tx) => link(tx, tickets.handling, COMMAND_LINE, { who, customerId }));
    },
    async unlink(who) {
      const { tickets } = await createDesk({ config: loadConfig(world.env), db: world.db, log: silentLog });
      await transaction(world.db, (tx) => unlink(tx, tickets.handling, who));
    },
    deliver: (payload, headers?) => deliver(world.serviceUrl, payload, headers),
    /** Delivers a payload, waits for all that follows from it, and returns the posts that it caused. */
    async send(payload) {
      const before = slack.posts.length;
      expect((await world.deliver(payload)).status).toBe(200);
      await world.settled();
      return slack.posts.slice(before);
    },
    /** The same for Teams. */
    async sendTeams(activity) {
      const before = teams.posts.length;
      expect((await teams.deliver(world.serviceUrl, activity)).status).toBe(200);
      await world.settled();
      return teams.posts.slice(before);
    },
    dm: (user, text, fields?) => world.send(slack.event(user, text, fields)),
    mention: (user, channel, text, fields?) =>
      world.send(slack.event(user, `<@${BOT}> ${text}`, { channel, ...fields })),
    press: (user, post, label) => world.send(slack.press(user, post, label)),
  };
  return world;
}

/** Starts the real service in this process, for a world from `surroundings`. */
export async function serveHere(
  world,
  { env = {}, leaseMs = undefined, pluginWaitMs = undefined, log = silentLog, isDemo = true } = {},
) {
  const config = loadConfig({ ...world.env, ...env });
  const service = await startService(config, { ...world.storage, isDemo }, log, { leaseMs, pluginWaitMs });
  onTestFinished(() => service.stop());
  world.serviceUrl = service.url;
  return service;
}

/**
 * The real service in this process, between a fake Slack and a real Postgres. Its queue is on Redis unless asked
 * otherwise, since a queue on Postgres takes over half of that server's time.
 */
export async function slackWorld({
  leaseMs = undefined,
  pluginWaitMs = undefined,
  log = silentLog,
  isDemo = true,
  queue = "Redis",
  ...options
} = {}) {
  const world = await surroundings(options);
  if (queue === "Redis") world.env.REDIS_URL ??= inject("redisUrl");
  const startAnother = (env = {}) => serveHere(world, { env, leaseMs, pluginWaitMs, log, isDemo });
  let service = await startAnother();
  return Object.assign(world, {
    startAnother,
    stop: () => service.stop(),
    async restart(env = {}) {
      await service.stop();
      service = await startAnother(env);
    },
    async readiness() {
      const response = await fetch(`${world.serviceUrl}/readyz`);
      return { code: response.status, ...(await response.json()) };
    },
  });
}

/** The same service with both platforms, and the desk in Teams. */
export function teamsWorld({ env = {}, ...options } = {}) {
  const desk = {
    DESKHAND_TRIAGE: `teams:${TRIAGE}`,
    DESKHAND_LEADS: `teams:${PEOPLE.lead}`,
    DESKHAND_STAFF: `teams:${PEOPLE.staff}`,
  };
  return slackWorld({ ...options, withTeams: true, env: { ...desk, ...env } });
}

/** The pipeline as `deskhand ask` runs it. */
export async function terminalWorld({ withModel = false, env = {}, policy = {} } = {}) {
  const world = await basics(withModel, env, policy);
  const open = () => openTerminalChat(loadConfig(world.env), world.storage, silentLog);
  let chat = await open();
  return {
    ...world,
    chat: (...exchange) => chat(...exchange),
    async restart() {
      chat = await open();
    },
    /** `who` is a role, or a customer's id. */
    async ask(who, content, thread = "main") {
      const persona =
        typeof who === "number" ? { role: "customer", customerId: who } : { role: who, customerId: null };
      const exchange = await chat(persona, thread, typeof content === "string" ? { text: content } : content);
      return { ...exchange, text: replyAsText(exchange.reply) };
    },
  };
}
