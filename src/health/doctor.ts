import { closest, distance } from "fastest-levenshtein";
import type { Adapter, Adapters, Finding } from "../domain/adapter.ts";
import { SetupError } from "../domain/errors.ts";
import { type Address, splitAddress } from "../domain/people.ts";
import { errorText } from "../domain/text.ts";
import { CONSOLE_TRIAGE } from "../domain/web.ts";
import type { WakeQueue } from "../infra/queue.ts";
import { SECOND_MS, within } from "../infra/time.ts";
import type { Identity } from "../people/identity.ts";
import type { Roster } from "../people/roster.ts";
import type { ToolSource } from "../tools/tool.ts";
import { type Trial, tryModel } from "./model-trial.ts";

const LIMIT_MS = 20 * SECOND_MS;
const LETTERS_FOR_A_SLIP = 7;

export interface SetUp {
  adapters: Adapters;
  identity: Pick<Identity, "audienceOf">;
  roster: Roster;
  openQueue(): WakeQueue;
  /** A chat platform or the web chat is set up. */
  hasWayIn: boolean;
  /** Where the manual says how. */
  setupPages: string;
  chatOrigins: string[];
  models: Trial[];
  plugins: ToolSource[];
}

/** One check, which cannot stop the others. */
async function check(what: string, find: () => Promise<string | null>): Promise<Finding> {
  return { what, problem: await within(LIMIT_MS, find()).catch(errorText) };
}

async function queueProblem(queue: WakeQueue): Promise<string | null> {
  const problem = await queue
    .connect()
    .then(() => queue.problem())
    .finally(() => queue.close());
  return problem && `${problem}. Start Redis, correct REDIS_URL, or unset it to queue on Postgres`;
}

function adapterFor(adapters: Adapters, who: Address): { adapter: Adapter; id: string } {
  const { platform, id } = splitAddress(who);
  const adapter = adapters.get(platform);
  if (!adapter) throw new SetupError(`${platform} is not set up. See docs/${platform}.md`);
  return { adapter, id };
}

async function triageProblem({ adapters, identity }: SetUp, triage: Address): Promise<string | null> {
  const { adapter, id } = adapterFor(adapters, triage);
  const unfit = await adapter.channelProblem?.(id);
  if (unfit) return unfit;
  const { kind } = await identity.audienceOf(adapter, {
    platform: adapter.platform,
    channel: id,
    kind: "channel",
    thread: null,
  });
  return kind === "staff"
    ? null
    : "guests or outsiders can read it, or its members cannot be listed, so cards would have no details. Use a channel that only staff and the bot can read: a private one or, where bots cannot work in those, a standard one of a team that has only staff";
}

async function leadProblem(adapters: Adapters, lead: Address): Promise<string | null> {
  const { adapter, id } = adapterFor(adapters, lead);
  if (id === "members") return null;
  const members = await adapter.groupMembers(id);
  const isKnown = members ? members.length > 0 : (await adapter.profile(id)).standing !== "unknown";
  return isKnown
    ? null
    : "the platform knows no such person or group. Check the id, or have them write to the bot once";
}

function deskChecks(setUp: SetUp): Promise<Finding>[] {
  const { triage, leads, cardChannels, ruleLeads } = setUp.roster;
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
    ...[...channels].map((channel) => check(`triage ${channel}`, () => triageProblem(setUp, channel))),
    ...(people.size > 0 || triage === CONSOLE_TRIAGE
      ? []
      : [
          check(
            "leads",
            async () => "none is set, so nobody is mentioned or can approve. Set DESKHAND_LEADS",
          ),
        ]),
    ...[...people].map((lead) => check(`lead ${lead}`, () => leadProblem(setUp.adapters, lead))),
  ];
}

/** Tries everything that is set up, and posts nothing. */
export async function examine(setUp: SetUp): Promise<Finding[]> {
  const { adapters, openQueue, hasWayIn, setupPages, chatOrigins, models, plugins } = setUp;
  const findings = await Promise.all([
    check("queue", () => queueProblem(openQueue())),
    hasWayIn
      ? []
      : check("platforms", async () => `none is set up. Run \`deskhand init\`, or see ${setupPages}`),
    ...chatOrigins.map((site) => ({ what: `web chat on ${site}`, problem: null })),
    ...[...adapters.values()].map(
      (adapter) =>
        adapter.diagnose?.().catch((error) => ({ what: adapter.platform, problem: errorText(error) })) ?? [],
    ),
    ...(hasWayIn ? deskChecks(setUp) : []),
    ...models.map(tryModel),
    ...plugins.map((source) => ({ what: `plug-in ${source.name}`, problem: source.problem() })),
  ]);
  return findings.flat();
}

/** `.env` may also hold the operator's own names, so only one that is close to a setting counts as a slip. */
export function misspeltSettings(names: string[], known: string[]): Finding[] {
  return names.toSorted().flatMap((name) => {
    const meant = closest(name.toUpperCase(), known);
    const isSlip = name !== meant && distance(name.toUpperCase(), meant) <= meant.length / LETTERS_FOR_A_SLIP;
    return isSlip ? { what: ".env", problem: `${name} is not a setting. Did you mean ${meant}?` } : [];
  });
}
