// How real servers differ, for the fake model. Written from their docs and their users' reports, not from meeting them.
// `refuse` and `listing` give a status and a body, `dress` changes the answer, and `count` gives the prompt's tokens.

export function refusal(message, fields = {}, status = 400) {
  return [status, { error: { message, type: "invalid_request_error", ...fields } }];
}

const tokensOf = ({ messages, tools = [] }) => Math.ceil(JSON.stringify([messages, tools]).length / 4);
const callsIn = ({ messages }) => messages.filter(({ tool_calls }) => tool_calls);

/** Every schema inside a schema, and itself. */
function schemasIn(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  const inner = [
    Object.values(schema.properties ?? {}),
    schema.items,
    schema.anyOf,
    schema.oneOf,
    schema.allOf,
  ];
  return [schema, ...inner.flat().flatMap(schemasIn)];
}

function hasKeyword(schema, ...keywords) {
  return schemasIn(schema).some((one) => keywords.some((keyword) => keyword in one));
}

function openAiSchemaProblem(schema) {
  if (["anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema))
    return "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf' at the top level";
  if (schemasIn(schema).some(({ type, items }) => type === "array" && !items))
    return "array schema missing items";
  return schemasIn(schema).some(({ type, properties }) => type === "object" && !properties)
    ? "object schema missing properties"
    : null;
}

export const OPENAI = {
  refuse({ tools = [], reasoning_effort }) {
    if (reasoning_effort) return refusal("Unrecognized request argument supplied: reasoning_effort");
    const bad = tools.map((tool) => tool.function).find(({ parameters }) => openAiSchemaProblem(parameters));
    return (
      bad && refusal(`Invalid schema for function '${bad.name}': ${openAiSchemaProblem(bad.parameters)}.`)
    );
  },
};

export const OPENAI_REASONING = {
  refuse({ model, tools, reasoning_effort }) {
    const param = "reasoning_effort";
    if (reasoning_effort === "minimal")
      return refusal(
        "Unsupported value: 'reasoning_effort' does not support 'minimal' with this model. Supported values are: 'none', 'low'.",
        { param },
      );
    if (!tools || reasoning_effort === "none") return null;
    return refusal(
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
      { param },
    );
  },
};

export const AZURE = {
  // Base models, and none of the deployments.
  listing: () => [200, { data: [{ id: "gpt-4o", lifecycle_status: "generally-available" }] }],
  refuse: ({ response_format }) =>
    hasKeyword(response_format?.json_schema?.schema, "maxLength", "maxItems", "minimum", "pattern") &&
    refusal("Invalid schema for response_format 'answer': a keyword is not permitted."),
};

export const SIGNATURE = "c2lnbmVkIHRob3VnaHQ=";
const googleRefusal = (message) => [400, [{ error: { code: 400, message, status: "INVALID_ARGUMENT" } }]];

export const GEMINI = {
  listing: ({ headers }) =>
    headers.authorization.includes("wrong")
      ? googleRefusal("API key not valid. Please pass a valid API key.")
      : [200, { data: [{ id: "models/gemini-flash-latest" }] }],
  dress: (message) => ({
    ...message,
    tool_calls: message.tool_calls?.map((call) => ({
      ...call,
      id: "",
      extra_content: { google: { thought_signature: SIGNATURE } },
    })),
  }),
  refuse(request) {
    const schemas = (request.tools ?? []).map((tool) => tool.function.parameters);
    const where = (at) => `tools[0].function_declarations[${at}].parameters`;
    const unknown = schemas.findIndex((schema) => hasKeyword(schema, "$schema", "$ref", "const"));
    if (unknown >= 0)
      return googleRefusal(`Invalid JSON payload received. Unknown name at '${where(unknown)}'.`);
    const empty = schemas.findIndex((schema) => schema && Object.keys(schema.properties).length === 0);
    if (empty >= 0) return googleRefusal(`${where(empty)}.properties: should be non-empty for OBJECT type`);
    const numbered = schemas.findIndex((schema) =>
      schemasIn(schema).some((one) => one.enum?.some(Number.isFinite)),
    );
    if (numbered >= 0) return googleRefusal(`Invalid value at '${where(numbered)}.enum[0]' (TYPE_STRING), 1`);
    const calls = callsIn(request).flatMap(({ tool_calls }) => tool_calls);
    return (
      calls.some(({ id, extra_content }) => !id || extra_content?.google.thought_signature !== SIGNATURE) &&
      googleRefusal("Function call is missing a thought_signature in functionCall parts.")
    );
  },
};

export const ANTHROPIC = {
  listing: ({ headers }) =>
    headers["x-api-key"] && headers["anthropic-version"]
      ? [200, { data: [{ id: "claude-haiku-4-5-20251001" }] }]
      : refusal("Invalid bearer token", {}, 401),
  // It takes `response_format`, and pays it no heed.
  dress: (message, { response_format }) =>
    response_format
      ? { ...message, content: `Here it is:\n\`\`\`json\n${message.content}\n\`\`\`` }
      : message,
};

export const REASONING = "The asker seems to want something.";

export const DEEPSEEK = {
  dress: (message) => ({ ...message, reasoning_content: REASONING }),
  refuse: (request) =>
    callsIn(request).some(({ reasoning_content }) => reasoning_content !== REASONING) &&
    refusal("The reasoning_content in the thinking mode must be passed back to the API."),
};

/** It refuses a field that it sent itself. */
export const GROQ = {
  dress: DEEPSEEK.dress,
  refuse: (request) =>
    callsIn(request).some((message) => "reasoning_content" in message) &&
    refusal("'messages.2' : property 'reasoning_content' is unsupported"),
};

/** It cuts a long prompt without a word. */
export const ollama = (context) => ({
  listing: () => [200, { data: [{ id: "granite4:latest" }] }],
  count: (request) => Math.min(tokensOf(request), context),
});

export const llamaCpp = (context) => ({
  listing: () => [200, { data: [{ id: "some-file.gguf", owned_by: "llamacpp" }] }],
  count: tokensOf,
  refuse(request) {
    if (request.tools?.some((tool) => hasKeyword(tool.function.parameters, "maxLength", "pattern", "$ref")))
      return refusal("Failed to initialize samplers: failed to parse grammar");
    return (
      tokensOf(request) > context &&
      refusal(
        `request (${tokensOf(request)} tokens) exceeds the available context size (${context} tokens), try increasing it`,
        { type: "exceed_context_size_error" },
      )
    );
  },
});

/** A chat template such as Gemma's, which has no system role either. */
export const STRICT_TEMPLATE = {
  refuse({ messages }) {
    if (messages[0].role === "system") return refusal("System role not supported", {}, 500);
    return (
      messages.some(({ role }, at) => role !== (at % 2 === 0 ? "user" : "assistant")) &&
      refusal("Conversation roles must alternate user/assistant/user/assistant/...", {}, 500)
    );
  },
};

export const VLLM_WITHOUT_TOOLS = {
  refuse: ({ tools }) =>
    tools && [
      400,
      {
        object: "error",
        message: '"auto" tool choice requires --enable-auto-tool-choice to be set',
        code: 400,
      },
    ],
};
