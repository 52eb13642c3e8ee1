import { z } from "zod";
import { type Act, actOf } from "../../../src/domain/acts.ts";
import { isStaff } from "../../../src/domain/people.ts";
import { shareOfWords } from "../../../src/domain/problems.ts";
import { pluginOf, type ToolArguments, type ToolDescription } from "../../../src/domain/tools.ts";

// What a model may call. Its acts are tools too, which run nothing: code carries them out, as it does the local reader's.

interface ActTool {
  description: string;
  input: z.ZodType<{
    ticket_id?: number;
    is_urgent?: boolean | undefined;
    matter?: "security" | "privacy" | "leaving";
  }>;
  offeredTo: "all" | "staff" | "askers";
  act(input: { is_urgent?: boolean | undefined; matter?: string }): Pick<Act, "intent" | "topic">;
}

const NOTHING = z.object({});
const ON_TICKET = z.object({ ticket_id: z.coerce.number().int().positive() });
const SENSITIVE_INTENTS = {
  security: "report_problem",
  privacy: "account_info",
  leaving: "change_plan",
} as const;

const ACT_TOOLS: Record<string, ActTool> = {
  hand_off_to_person: {
    description: "Call the support leads now: the asker wants a person, or the service is down.",
    input: NOTHING,
    offeredTo: "all",
    act: () => ({ intent: "human", topic: "judgement" }),
  },
  offer_person: {
    description:
      "Ask whether they would like a person: you have no answer, or they ask if they can have a refund.",
    input: NOTHING,
    offeredTo: "all",
    act: () => ({ intent: "question", topic: "offer" }),
  },
  dispute_charge: {
    description:
      "The asker says that we charged them wrongly, or demands money back. Not for a question about charges.",
    input: NOTHING,
    offeredTo: "all",
    act: () => ({ intent: "billing_dispute", topic: "refund" }),
  },
  report_sensitive_matter: {
    description:
      "The asker reports a security hole, asks for their personal data or its erasure, or threatens to leave.",
    input: z.object({ matter: z.enum(["security", "privacy", "leaving"]) }),
    offeredTo: "askers",
    act: ({ matter = "" }) => ({
      intent: SENSITIVE_INTENTS[matter as keyof typeof SENSITIVE_INTENTS],
      topic: matter,
    }),
  },
  record_suggestion: {
    description: "Record the message as a request for a feature.",
    input: NOTHING,
    offeredTo: "askers",
    act: () => ({ intent: "question", topic: "suggestion" }),
  },
  add_to_ticket: {
    description:
      "Put the message on the asker's ticket: a detail, a question for the team, or word that it is still broken.",
    input: ON_TICKET.extend({ is_urgent: z.boolean().optional() }),
    offeredTo: "askers",
    act: ({ is_urgent }) => ({ intent: "report_problem", topic: is_urgent ? "raise" : "detail" }),
  },
  chase_ticket: {
    description: "The asker wants news of their ticket. It tells them its deadline, and nudges its owner.",
    input: ON_TICKET,
    offeredTo: "askers",
    act: () => ({ intent: "ticket_status", topic: "news" }),
  },
  close_ticket: {
    description: "The asker says that their ticket's problem is gone, or withdraws it.",
    input: ON_TICKET,
    offeredTo: "askers",
    act: () => ({ intent: "ticket_status", topic: "close" }),
  },
  analyse_data: {
    description: "Answer the message with counts, trends or charts from the database.",
    input: NOTHING,
    offeredTo: "staff",
    act: () => ({ intent: "report", topic: "counts" }),
  },
};

/** Another tool or an act does what these do. They stay callable, but describing them would only cost tokens. */
const NOT_OFFERED = {
  staff: [
    "list_tables",
    "get_table_schema",
    "execute_sql",
    "run_report",
    "get_open_tickets",
    "get_premium_customers",
    "add_contact",
  ],
  askers: ["comment_on_ticket", "escalate_ticket"],
};
const FOR_PROGRAMS = ["topic", "notify", "offset", "owner", "add_domains", "remove_domains"];
const MOST_PLUGIN_TOOLS = 40;

export function isActTool(name: string): boolean {
  return Object.hasOwn(ACT_TOOLS, name);
}

/** Null when its arguments are not what it takes. */
export function actOfCall(name: string, args: ToolArguments | null, words: string): Act | null {
  const tool = ACT_TOOLS[name];
  const input = tool?.input.safeParse(args ?? {}).data;
  return tool && input ? actOf({ ...tool.act(input), words, ticketId: input.ticket_id ?? null }) : null;
}

function described(
  name: string,
  description: string,
  { properties = {}, required }: Record<string, unknown>,
): ToolDescription {
  const needed = Object.entries(properties as object).filter(
    ([argument]) => !FOR_PROGRAMS.includes(argument),
  );
  return {
    name,
    description,
    inputSchema: { type: "object", properties: Object.fromEntries(needed), required },
  };
}

export interface ToolNeeds {
  person: Parameters<typeof isStaff>[0];
  /** The asker has a ticket here or names one, or may have one elsewhere. */
  mayHaveTicket: boolean;
  /** What has been said lately. Of very many plug-in tools, those nearest to it are offered. */
  words: string;
}

export function toolsToOffer(
  available: ToolDescription[],
  { person, mayHaveTicket, words }: ToolNeeds,
): ToolDescription[] {
  const who = isStaff(person) ? "staff" : "askers";
  const builtIn = available.filter(({ name }) => !pluginOf(name) && !NOT_OFFERED[who].includes(name));
  const nearness = ({ name, description }: ToolDescription): number =>
    shareOfWords(words, `${name} ${description}`);
  const pluggedIn = available.filter(({ name }) => pluginOf(name));
  const acts = Object.entries(ACT_TOOLS).filter(
    ([name, { offeredTo }]) =>
      (offeredTo === "all" || offeredTo === who) && (mayHaveTicket || !name.endsWith("_ticket")),
  );
  return [
    ...builtIn.map(({ name, description, inputSchema }) => described(name, description, inputSchema)),
    ...(pluggedIn.length > MOST_PLUGIN_TOOLS
      ? pluggedIn.toSorted((a, b) => nearness(b) - nearness(a)).slice(0, MOST_PLUGIN_TOOLS)
      : pluggedIn),
    ...acts.map(([name, { description, input }]) => described(name, description, z.toJSONSchema(input))),
  ];
}
