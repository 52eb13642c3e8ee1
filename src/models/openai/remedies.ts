import { pluginOf, type ToolDescription } from "../../domain/tools.ts";
import type { Notice } from "../chat-model.ts";
import { CONTEXT_ADVICE, isTooLong, sizeThatFits } from "./context.ts";
import { isAboutRequest } from "./errors.ts";
import { type Dialect, JSON_FORMATS, type Request, toolKey } from "./request.ts";
import type { Refusal } from "./transport.ts";

interface Case {
  refusal: Refusal;
  /** The refusal's code, parameter and message. */
  said: string;
  request: Request;
  dialect: Dialect;
}

export interface Remedy {
  change: Partial<Dialect>;
  notice: Notice;
}

function remedy(change: Partial<Dialect>, text: string, isLoss = false): Remedy {
  return { change, notice: { text, isLoss } };
}

const PASSING_STATUSES = [408, 429, 502, 503, 504, 529];
const UNSUPPORTED =
  /unsupported|not (?:supported|permitted|allowed)|(?:does not|n't) support|unrecognized|unknown|extra input/i;

/** Servers name a tool, give its place in the list, or quote a part of its schema. */
function toolNamedIn({ said, request: { tools } }: Case): ToolDescription | undefined {
  const place = /function_declarations\[(\d+)/.exec(said) ?? /\btools[[.](\d+)/.exec(said);
  const words = said.split(/[^\w-]+/);
  const quoted = /schema: (\{.+\})/.exec(said)?.[1];
  const isMeant = ({ name, inputSchema }: ToolDescription): boolean =>
    words.includes(name) || (quoted !== undefined && JSON.stringify(inputSchema).includes(quoted));
  return tools.find(isMeant) ?? (place ? tools[Number(place[1])] : undefined);
}

/** A field that the request can do without. */
function fieldNamedIn({ said, request }: Case): string | undefined {
  const providers = request.messages.flatMap((one) => (one.role === "assistant" && one.providerFields) || []);
  const fields = providers
    .flatMap(({ message, calls }) => [message, ...Object.values(calls)])
    .flatMap(Object.keys);
  const words = said.split(/\W+/);
  return [...fields, "stream_options", "stream"].find(
    (field) => words.includes(field) && !request.omittedFields.includes(field),
  );
}

/** In the order in which they are tried. Each gives its remedy if the refusal calls for it. */
const REMEDIES: ((refused: Case) => Remedy | false | undefined)[] = [
  ({ refusal, request }) =>
    isTooLong(refusal) &&
    remedy(
      { maxBytes: sizeThatFits(refusal, request) },
      `long prompts are shortened to fit the model; ${CONTEXT_ADVICE}`,
      true,
    ),

  ({ said }) =>
    /reasoning.effort\W* to \W*none|tools with reasoning/i.test(said) &&
    remedy({ effortWithTools: "none" }, "requests with tools are sent with reasoning_effort none"),

  ({ said, request }) =>
    /reasoning.effort|support thinking|think value/i.test(said) &&
    (/\btools\b/.test(said) || (request.effort === "none" && request.tools.length > 0)
      ? remedy({ effortWithTools: undefined }, "requests with tools are sent without reasoning_effort")
      : remedy({ effort: undefined, effortWithTools: undefined }, "OPENAI_REASONING_EFFORT is not sent")),

  ({ said }) =>
    /parameters\.properties: should be non-empty/.test(said) &&
    remedy({ omitsEmptyParameters: true }, "tools with no arguments are sent without a schema"),

  (refused) => {
    // A model's own bad call is refused by name too, and is no fault of the tool's.
    const isSchemas =
      /schema|parameters|function_declarations|\btools[[.]\d/.test(refused.said) &&
      !/tool_use_failed/.test(refused.said);
    const tool = isSchemas && toolNamedIn(refused);
    if (!tool || !pluginOf(tool.name)) return false;
    const omittedTools = [...refused.dialect.omittedTools, toolKey(tool)];
    return remedy(
      { omittedTools },
      `the tool ${tool.name} is left out, since the server refuses its schema`,
      true,
    );
  },

  ({ said }) =>
    /must alternate|(?:successive|consecutive) .{0,30}(?:role|message)/i.test(said) &&
    remedy({ mustAlternate: true }, "neighbouring messages of one role are joined"),

  ({ said }) =>
    /(?:system|developer)\W+(?:role|message|instruction)|does not support '(?:system|developer)'/i.test(
      said,
    ) && remedy({ hasSystemRole: false }, "instructions are sent as a user's message"),

  ({ said }) =>
    /image input|image_url|multimodal|\bvision\b/i.test(said) &&
    /support|not a multimodal/i.test(said) &&
    remedy({ takesImages: false }, "images are left out; set OPENAI_IMAGES to off", true),

  // OpenAI streams some models only to verified organisations, and older servers stream no tool calls.
  ({ said, request }) =>
    request.isStreamed &&
    /\bstream(?:ing|ed)?\b/i.test(said) &&
    !/stream_options/.test(said) &&
    remedy({ canStream: false }, "answers are not streamed"),

  (refused) => {
    const field = UNSUPPORTED.test(refused.said) && fieldNamedIn(refused);
    return field
      ? remedy({ omittedFields: [...refused.dialect.omittedFields, field] }, `the field ${field} is not sent`)
      : false;
  },

  // Many servers refuse a format without naming it.
  ({ refusal, said, dialect }) => {
    const jsonFormat = JSON_FORMATS[JSON_FORMATS.indexOf(dialect.jsonFormat) + 1];
    const mayBeFormat = isAboutRequest(refusal) && !isTooLong(refusal) && !/content_filter/.test(said);
    return (
      (mayBeFormat || /response_format|json_schema/.test(said)) &&
      jsonFormat &&
      remedy({ jsonFormat }, `JSON is asked for as ${jsonFormat}`)
    );
  },
];

/** What might mend a refused request, the likeliest first. */
export function remediesFor(refusal: Refusal, request: Request, dialect: Dialect): Remedy[] {
  // An outage or a rate limit says nothing of the request. Some servers do answer 500 to one that they cannot take.
  if (PASSING_STATUSES.includes(refusal.status) && !isTooLong(refusal)) return [];
  const said = [refusal.code, refusal.param, refusal.message].join(" ");
  return REMEDIES.flatMap((find) => find({ refusal, said, request, dialect }) || []);
}
