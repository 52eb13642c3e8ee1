import { IANAZone } from "luxon";
import { z } from "zod";
import { EVENT_TYPES, INCIDENT_EVENT_TYPES, type WebhookTarget } from "../../domain/events.ts";
import { INTENTS } from "../../domain/intent.ts";
import type { Address } from "../../domain/people.ts";
import type { Procedure } from "../../domain/procedures.ts";
import { PRIORITIES } from "../../domain/records.ts";
import { errorText } from "../../domain/text.ts";
import type { TrackerSettings } from "../../domain/trackers.ts";
import { CONSOLE_TRIAGE } from "../../domain/web.ts";
import { languageName, placeholdersIn, TEMPLATES } from "../../domain/wording.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { duration, keptFor, NOT_A_DURATION, oneOrMore, span, TIME } from "../../infra/config/values.ts";
import { readPhrase } from "../../procedures/expressions/for-plugins.ts";
import { WEEKDAYS } from "../../tickets/hours.ts";
import { type PluginSettings, pluginsSchema } from "../../tools/plugins/settings.ts";
import { WRITE_TOOLS } from "../../tools/policy.ts";
import { autonomySchema } from "./autonomy.ts";
import { guidanceSchema } from "./guidance.ts";
import type { AssignmentPolicy, OnCallPolicy } from "./staffing.ts";
import { assignmentSchema, onCallSchema } from "./staffing.ts";
import { trackersSchema } from "./trackers.ts";

const spans = oneOrMore(span)
  .transform((list) => list.toSorted((a, b) => a.from - b.from))
  .refine((list) => list.every(({ from }, index) => from >= (list[index - 1]?.to ?? 0)), "must not overlap");

const condition = z
  .strictObject({
    intent: oneOrMore(z.enum(INTENTS)).optional(),
    tier: oneOrMore(z.string().toLowerCase()).optional(),
    priority: oneOrMore(z.enum(PRIORITIES)).optional(),
  })
  .default({});

export type Condition = z.infer<typeof condition>;

const templates = z.strictObject(
  Object.fromEntries(
    Object.entries(TEMPLATES).map(([name, standard]) => {
      const known = ["bot", ...placeholdersIn(standard)];
      const text = z
        .string()
        .trim()
        .min(1, "must not be empty")
        .refine(
          (given) => placeholdersIn(given).every((one) => known.includes(one)),
          `can use only {${[...new Set(known)].join("}, {")}}`,
        )
        .refine(
          (given) =>
            ["ticket", "code", "change"].every(
              (vital) => !known.includes(vital) || given.includes(`{${vital}}`),
            ),
          "must keep its {ticket}, {code} or {change}",
        );
      return [name, text.optional()];
    }),
  ),
);

const translations = z.record(z.string(), templates).superRefine((byLanguage, context) => {
  for (const code of Object.keys(byLanguage)) {
    if (code !== "en" && /^[a-z]{2}$/.test(code) && languageName(code)) continue;
    const message = "must be a language's two-letter code, such as fr; English goes under templates";
    context.addIssue({ code: "custom", path: [code], message });
  }
});

const hours = z.strictObject({
  zone: z.string().refine(IANAZone.isValidZone, "must be a time zone, such as Europe/Berlin").default("UTC"),
  week: z
    .partialRecord(z.enum(WEEKDAYS), spans)
    .refine((week) => Object.values(week).some((day) => day.length > 0), "must have at least one open span")
    .optional(),
  holidays: z.array(z.iso.date("must be a date, such as 2026-12-25")).default([]),
});

const durationOrOff = z.union(
  [z.literal("off").transform(() => null), duration],
  `${NOT_A_DURATION}, or off`,
);

const ticketTimes = z.strictObject({
  reopen_within: duration.prefault("3d"),
  nudge_after: durationOrOff.prefault("off"),
  close_after: durationOrOff.prefault("off"),
});

const NOT_A_PRICE = "must be the price of a million tokens, such as 0.4";
const price = z.number(NOT_A_PRICE).min(0, NOT_A_PRICE);
const prices = z.strictObject({
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/, "must be a currency's code, such as USD")
    .default("USD"),
  models: z.record(z.string(), z.strictObject({ input: price, output: price })).default({}),
});

const sections = z.strictObject({
  bot: z
    .strictObject({
      name: z.string().trim().min(1).max(30).default("Deskhand"),
      company: z.string().optional(),
      tone: z.string().optional(),
      instructions: z.string().optional(),
    })
    .prefault({}),
  guidance: guidanceSchema,
  templates: templates.default({}),
  translations: translations.default({}),
  hours: hours.prefault({}),
  deadlines: z
    .array(
      z.strictObject({
        when: condition,
        first_response: duration,
        next_response: duration.optional(),
        resolution: duration,
        around_the_clock: z.boolean("must be true or false").default(false),
      }),
    )
    .default([]),
  approvals: z
    .strictObject({ tools: z.array(z.enum(WRITE_TOOLS)).default([]), expire_after: duration.prefault("1d") })
    .prefault({}),
  autonomy: autonomySchema.prefault({}),
  digest: z
    .strictObject({
      at: z
        .string()
        .regex(new RegExp(`^(?:${TIME}|off)$`), "must be a time, such as 09:00, or off")
        .default("09:00"),
    })
    .prefault({}),
  retention: z
    .strictObject({
      transcripts: keptFor.prefault("365d"),
      checkpoints: keptFor.prefault("30d"),
      finished: keptFor.prefault("7d"),
    })
    .prefault({}),
  prices: prices.prefault({}),
  ratings: z.strictObject({ at_most_every: duration.prefault("7d") }).prefault({}),
  bursts: z.strictObject({ wait: duration.prefault("5s"), within: duration.prefault("1m") }).prefault({}),
  unanswered: z.strictObject({ ticket_after: durationOrOff.prefault("30m") }).prefault({}),
  incidents: z
    .strictObject({
      customers: z.int("must be a whole number").min(2, "must be at least 2").default(3),
      within: durationOrOff.prefault("30m"),
    })
    .prefault({}),
  flood: z
    .strictObject({ messages_a_minute: z.int().min(1).default(30), then_one_every: duration.prefault("1s") })
    .prefault({}),
});

export interface RoutingRule {
  when: Condition;
  channel?: Address | undefined;
  leads?: Address[] | undefined;
}

export type Policy = z.infer<typeof sections> & {
  routing: RoutingRule[];
  /** `cards` is where an ordinary ticket's card goes. With null, it goes where an escalation's would. */
  tickets: z.infer<typeof ticketTimes> & { cards: Address | null };
  /** The workflows and apps whose messages open a ticket. */
  workflows: Address[];
  /** `mail_after` is how long a reply from staff may go unseen before its visitor is mailed. Null for never. */
  web_chat: { guest_uploads: boolean; mail_after: number | null };
  assignment: AssignmentPolicy;
  on_call: OnCallPolicy;
  mcpServers: Record<string, PluginSettings>;
  webhooks: Record<string, WebhookTarget>;
  trackers: Record<string, TrackerSettings>;
  procedures: Procedure[];
};

/** The policy before the files that it lists have been read. */
type WrittenPolicy = Omit<Policy, "procedures"> & { procedures: string[] };

const NOT_A_PATH = "must be the path of a file or a folder";
export const procedurePaths = oneOrMore(z.string(NOT_A_PATH).trim().min(1, NOT_A_PATH)).default([]);

/** A text in which each `${NAME}` is replaced by that setting, so that secrets stay out of the file. */
function withVariables(environment: Environment): z.ZodType<string> {
  return z.union([z.string(), z.number(), z.boolean()], "must be text").transform((written, context) =>
    String(written).replace(/\$\{(\w+)\}/g, (_, name: string) => {
      if (environment[name] === undefined)
        context.addIssue(`${name} is not set, in the environment or in .env`);
      return environment[name] ?? "";
    }),
  );
}

/** `readAddress` throws when an address is not one of a known platform. */
export function policySchema(
  readAddress: (written: string) => Address,
  environment: Environment,
): z.ZodType<WrittenPolicy> {
  const address = z.string().transform((written, context) => {
    try {
      return readAddress(written);
    } catch (error) {
      context.addIssue(errorText(error).trim());
      return z.NEVER;
    }
  });
  const rule = z.strictObject({
    when: condition,
    channel: address.optional(),
    leads: oneOrMore(address).optional(),
  });
  const text = withVariables(environment);
  const webhook = z.strictObject({
    url: text.pipe(z.url({ protocol: /^https?$/, error: "must be an http or https address" })),
    secret: text.pipe(z.string().min(16, "must be at least 16 characters")),
    events: oneOrMore(z.enum([...EVENT_TYPES, ...INCIDENT_EVENT_TYPES])).default([...EVENT_TYPES]),
  });
  const cards = z
    .string({ error: "must be triage, console or a channel" })
    .transform((written) => (written === "console" ? CONSOLE_TRIAGE : written))
    .transform((written) => (written === "triage" ? null : written))
    .pipe(address.nullable());
  const tickets = ticketTimes
    .extend({ cards: cards.prefault("triage") })
    .refine(({ nudge_after, close_after }) => close_after === null || nudge_after !== null, {
      path: ["close_after"],
      error: "needs nudge_after, since it is counted from the nudge",
    });
  const webChat = z.strictObject({
    guest_uploads: z.boolean("must be true or false").default(false),
    mail_after: durationOrOff.prefault("off").superRefine((after, context) => {
      if (after === null) return;
      const missing = ["SMTP_URL", "WEB_CHAT_ORIGINS"].filter((name) => !environment[name]);
      if (missing.length > 0)
        context.addIssue(`needs ${missing.join(" and ")} to be set, in the environment or in .env`);
    }),
  });
  return sections.extend({
    web_chat: webChat.prefault({}),
    tickets: tickets.prefault({}),
    routing: z.array(rule).default([]),
    workflows: oneOrMore(address).default([]),
    assignment: assignmentSchema(address).prefault({}),
    on_call: onCallSchema(address).prefault({}),
    mcpServers: pluginsSchema(text, duration, readPhrase),
    webhooks: z.record(z.string().regex(/^[\w-]+$/), webhook).default({}),
    trackers: trackersSchema(text),
    procedures: procedurePaths,
  });
}
