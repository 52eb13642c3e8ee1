import { MAIL_HELP } from "../../adapters/mail/settings.ts";
import { PLATFORMS, SETUP_PAGES } from "../../adapters/platforms.ts";
import { WEB_HELP } from "../../adapters/web/settings.ts";
import type { Models } from "../../graphs/common/turn-model.ts";
import { toolsToOffer } from "../../graphs/support/model/tools.ts";
import { Warehouse } from "../../mcp-servers/analytics/warehouse.ts";
import { unmendedMistake } from "../desk/policy/mistakes.ts";
import { type Finding, TERMINAL } from "../domain/adapter.ts";
import { address, type Person } from "../domain/people.ts";
import { errorText } from "../domain/text.ts";
import { examine } from "../health/doctor.ts";
import { dataApiExposure, describePolicy, localhostMistakes } from "../health/hosting.ts";
import type { Trial } from "../health/model-trial.ts";
import { procedureFindings } from "../health/procedures.ts";
import { SETTINGS_HELP } from "../infra/config/help.ts";
import type { Log } from "../infra/log.ts";
import { refuseTooFewConnections } from "../infra/postgres/capacity.ts";
import type { DataChoice, Storage } from "../infra/postgres/storage.ts";
import { WakeQueue } from "../infra/queue.ts";
import { SECOND_MS } from "../infra/time.ts";
import type { Gateway } from "../tools/gateway.ts";
import { waitForPlugins } from "../tools/plugins/waiting.ts";
import { connect } from "../trackers/connections.ts";
import { examineTracker } from "../trackers/problems.ts";
import { type Config, openPlatforms } from "./config.ts";
import { createDesk } from "./desk.ts";
import { openModels } from "./models.ts";
import { startEncoder } from "./readers.ts";
import { openStorage } from "./storage.ts";
import { connectTools } from "./tools.ts";

const HUB_PATIENCE_MS = 15 * SECOND_MS;

export const SETTING_NAMES = [
  SETTINGS_HELP,
  WEB_HELP,
  MAIL_HELP,
  ...[...PLATFORMS.values()].map(({ help }) => help),
].flatMap(Object.keys);

/** A lead may use every tool. */
function trialsOf({ main, router }: Models, gateway: Gateway, limitMs: number): Trial[] {
  const person: Person = { id: address(TERMINAL, "doctor"), name: "Doctor", role: "lead", customerId: null };
  const tools = toolsToOffer(gateway.toolsFor(person), { person, mayHaveTicket: true, words: "" });
  return [
    { model: main, tools, limitMs },
    ...(router === main ? [] : [{ model: router, tools: [], limitMs }]),
  ];
}

async function examineWith(config: Config, { db, url }: Storage, log: Log): Promise<Finding[]> {
  const { settings, web } = config;
  const chats = (await openPlatforms(config, db, log)).map(({ adapter }) => adapter);
  const desk = await createDesk({ config, db, log, chats });
  const models = await openModels(settings, { db, log });
  const gateway = await connectTools(desk, config);
  await waitForPlugins(gateway.plugins, console.error);
  const procedures = procedureFindings(config.policy.procedures, gateway);
  const findings = await examine({
    adapters: desk.adapters,
    identity: desk.identity,
    roster: desk.roster,
    openQueue: () => new WakeQueue(url, settings, log),
    hasWayIn: chats.length + web.WEB_CHAT_ORIGINS.length > 0,
    setupPages: SETUP_PAGES,
    chatOrigins: web.WEB_CHAT_ORIGINS,
    models: models ? trialsOf(models, gateway, settings.OPENAI_TIMEOUT_SECONDS * SECOND_MS) : [],
    plugins: gateway.plugins,
  }).finally(() => gateway.close());
  // The file has been read without fault here, but the service may lack a setting that it names, or have another copy.
  const problem = await unmendedMistake(db);
  const what = problem ? "policy" : `policy: ${describePolicy(config.policyFile, settings)}`;
  const trackers = await Promise.all(connect(config.policy.trackers).map(examineTracker));
  return [{ what, problem }, ...findings, ...trackers, ...procedures];
}

/** Runs a model that is here. Of one that is not, it sees only that the download starts. */
async function examineEncoder({ settings }: Config, { isDemo }: Storage): Promise<Finding[]> {
  const troubles: string[] = [];
  const tell = (news: string, isTrouble: boolean): void => {
    if (isTrouble) troubles.push(news);
  };
  const encoder = startEncoder(settings, { isDemo, readsMessages: false, tell });
  if (!encoder) return [];
  await encoder.settledOrSlow(HUB_PATIENCE_MS);
  const what =
    encoder.isReady || troubles.length > 0 ? "encoder" : "encoder, which `deskhand start` has yet to fetch";
  await encoder.close();
  // The demo is whole without the encoder that it turns on by itself.
  if (troubles.length > 0 && !settings.DESKHAND_ENCODER)
    return [{ what: `the demo, though: ${troubles.join(" ")}`, problem: null }];
  return [{ what, problem: troubles.join(" ") || null }];
}

/** The reports' own login may be missing without harm to the rest, but another database was asked for by name. */
async function examineFreeFormSql({ settings, policy }: Config, { db, url }: Storage): Promise<Finding> {
  const otherUrl = settings.ANALYTICS_DATABASE_URL;
  const warehouse = new Warehouse({ db, ownUrl: url, otherUrl, hours: policy.hours });
  // In full, since it ends with what to run.
  const problem = await warehouse.tables().then(
    () => null,
    (error: Error) => error.message,
  );
  return problem && !otherUrl
    ? { what: `the built-in reports, though: ${problem}`, problem: null }
    : { what: "free-form SQL", problem };
}

async function examineStored(config: Config, storage: Storage, log: Log): Promise<Finding[]> {
  const { settings } = config;
  const tightLimits: Finding[] = [];
  const warn = (problem: string): void => {
    tightLimits.push({ what: "database", problem });
  };
  const shortage = await refuseTooFewConnections(storage.url, settings, { warn }).then(() => null, errorText);
  // The other checks would each wait for a connection.
  if (shortage) return [{ what: "database", problem: shortage }];
  return [
    ...(tightLimits.length > 0 ? tightLimits : [{ what: "database", problem: null }]),
    ...(await dataApiExposure(storage.db)),
    await examineFreeFormSql(config, storage),
    ...(await localhostMistakes(settings)),
    ...(await examineWith(config, storage, log)),
  ];
}

/** Opens everything that is set up, for the doctor to examine. */
export async function diagnose(config: Config, data: DataChoice, log: Log): Promise<Finding[]> {
  const storage = await openStorage(config.settings, data, log).catch(errorText);
  if (typeof storage === "string") return [{ what: "database", problem: storage }];
  return [
    ...(await examineStored(config, storage, log).finally(() => storage.close())),
    ...(await examineEncoder(config, storage)),
  ];
}
