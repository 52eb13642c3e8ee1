import { closest, distance } from "fastest-levenshtein";
import { MAIL_HELP } from "../../adapters/mail/settings.ts";
import { WEB_HELP } from "../../adapters/web/settings.ts";
import { type Config, openPlatforms } from "../app/config.ts";
import type { Desk } from "../app/desk.ts";
import { createDesk } from "../app/desk.ts";
import { openModels } from "../app/models.ts";
import { PLATFORMS, SETUP_PAGES } from "../app/platforms.ts";
import { type DataChoice, openStorage, type Storage } from "../app/storage.ts";
import { connectTools } from "../app/tools.ts";
import type { Adapter, Finding } from "../domain/adapter.ts";
import { SetupError } from "../domain/errors.ts";
import { type Address, splitAddress } from "../domain/people.ts";
import { errorText } from "../domain/text.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import { SETTINGS_HELP } from "../infra/config/help.ts";
import type { Log } from "../infra/log.ts";
import { WakeQueue } from "../infra/queue.ts";
import { SECOND_MS, within } from "../infra/time.ts";

const LIMIT_MS = 20 * SECOND_MS;
const LETTERS_FOR_A_SLIP = 7;

/** One check, which cannot stop the others. */
async function check(what: string, find: () => Promise<string | null>): Promise<Finding> {
  return { what, problem: await within(LIMIT_MS, find()).catch(errorText) };
}

async function queueProblem({ settings }: Config, storage: Storage, log: Log): Promise<string | null> {
  const queue = new WakeQueue({ database: storage.url, redis: settings.REDIS_URL }, 1, log);
  const problem = await queue
    .connect()
    .then(() => queue.problem())
    .finally(() => queue.close());
  return problem && `${problem}. Start Redis, correct REDIS_URL, or unset it to queue on Postgres`;
}

function adapterFor({ adapters }: Desk, who: Address): { adapter: Adapter; id: string } {
  const { platform, id } = splitAddress(who);
  const adapter = adapters.get(platform);
  if (!adapter) throw new SetupError(`${platform} is not set up. See docs/${platform}.md`);
  return { adapter, id };
}

async function triageProblem(desk: Desk, triage: Address): Promise<string | null> {
  const { adapter, id } = adapterFor(desk, triage);
  const unfit = await adapter.channelProblem?.(id);
  if (unfit) return unfit;
  const { kind } = await desk.identity.audienceOf(adapter, {
    platform: adapter.platform,
    channel: id,
    kind: "channel",
    thread: null,
  });
  return kind === "staff"
    ? null
    : "guests or outsiders can read it, or its members cannot be listed, so cards would have no details. Use a private channel with only staff and the bot";
}

async function leadProblem(desk: Desk, lead: Address): Promise<string | null> {
  const { adapter, id } = adapterFor(desk, lead);
  if (id === "members") return null;
  const members = await adapter.groupMembers(id);
  const isKnown = members ? members.length > 0 : (await adapter.profile(id)).standing !== "unknown";
  return isKnown
    ? null
    : "the platform knows no such person or group. Check the id, or have them write to the bot once";
}

function deskChecks(desk: Desk): Promise<Finding>[] {
  const { triage, leads, cardChannels, ruleLeads } = desk.roster;
  const channels = new Set(triage ? [triage, ...cardChannels] : cardChannels);
  const people = new Set([...leads, ...ruleLeads]);
  return [
    ...(triage
      ? []
      : [
          check(
            "triage",
            async () =>
              `not set, so nobody is told of escalations. Set DESKHAND_TRIAGE to a channel, or to ${CONSOLE_TRIAGE}`,
          ),
        ]),
    ...[...channels].map((channel) => check(`triage ${channel}`, () => triageProblem(desk, channel))),
    ...(people.size > 0 || triage === CONSOLE_TRIAGE
      ? []
      : [
          check(
            "leads",
            async () => "none is set, so nobody is mentioned or can approve. Set DESKHAND_LEADS",
          ),
        ]),
    ...[...people].map((lead) => check(`lead ${lead}`, () => leadProblem(desk, lead))),
  ];
}

async function examine(config: Config, storage: Storage, log: Log): Promise<Finding[]> {
  const platforms = await openPlatforms(config, storage.db, log);
  const desk = await createDesk({
    config,
    db: storage.db,
    log,
    chats: platforms.map(({ adapter }) => adapter),
  });
  const gateway = await connectTools(desk, config);
  const models = await openModels(config.settings, storage.db);
  const hasWayIn = platforms.length + config.web.WEB_CHAT_ORIGINS.length > 0;
  const findings = await Promise.all([
    check("queue", () => queueProblem(config, storage, log)),
    hasWayIn
      ? []
      : check("platforms", async () => `none is set up. Run \`deskhand init\`, or see ${SETUP_PAGES}`),
    ...config.web.WEB_CHAT_ORIGINS.map((site) => ({ what: `web chat on ${site}`, problem: null })),
    ...[...desk.adapters.values()].map(
      (adapter) =>
        adapter.diagnose?.().catch((error) => ({ what: adapter.platform, problem: errorText(error) })) ?? [],
    ),
    ...(hasWayIn ? deskChecks(desk) : []),
    ...[...new Set(models ? [models.main, models.router] : [])].map((model) =>
      check(`model ${model.name}`, () => model.check()),
    ),
    ...gateway.plugins.map((source) =>
      check(
        `plug-in ${source.name}`,
        async () => source.problem() && `${source.problem()}. Check its entry under mcpServers`,
      ),
    ),
  ]).finally(() => gateway.close());
  return findings.flat();
}

/** `.env` may also hold the operator's own names, so only one that is close to a setting counts as a slip. */
export function misspeltSettings(names: string[]): Finding[] {
  const known = [
    SETTINGS_HELP,
    WEB_HELP,
    MAIL_HELP,
    ...[...PLATFORMS.values()].map(({ help }) => help),
  ].flatMap(Object.keys);
  return names.toSorted().flatMap((name) => {
    const meant = closest(name.toUpperCase(), known);
    const isSlip = name !== meant && distance(name.toUpperCase(), meant) <= meant.length / LETTERS_FOR_A_SLIP;
    return isSlip ? { what: ".env", problem: `${name} is not a setting. Did you mean ${meant}?` } : [];
  });
}

/** Tries everything that is set up, and posts nothing. */
export async function diagnose(config: Config, data: DataChoice, log: Log): Promise<Finding[]> {
  const storage = await openStorage(config.settings, data, log).catch(errorText);
  if (typeof storage === "string") return [{ what: "database", problem: storage }];
  return [
    { what: "database", problem: null },
    ...(await examine(config, storage, log).finally(() => storage.close())),
  ];
}
