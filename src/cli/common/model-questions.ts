import { closest, distance } from "fastest-levenshtein";
import { SetupError } from "../../domain/errors.ts";
import type { Environment } from "../../infra/config/environment.ts";
import { loadSettings, settingsSchema } from "../../infra/config/settings.ts";
import { type Ask, untilValid } from "./questions.ts";

interface Question {
  setting: string;
  ask: string;
  fallback?: string;
  read?(answer: string): string;
}

interface Provider {
  questions: Question[];
  settings?: Environment;
}

/** A server on the operator's own machine may have to load its model, and may have no GPU. */
const LOCAL = { OPENAI_TIMEOUT_SECONDS: "120" };

function key(whose: string): Question {
  return { setting: "OPENAI_API_KEY", ask: `Your ${whose} API key` };
}

function model(ask: string, fallback?: string): Question {
  return { setting: "OPENAI_MODEL", ask, fallback };
}

/** People know such a server by its host and port, and its API is under /v1. */
function address(fallback: string): Question {
  const read = (answer: string): string => answer.replace(/^(https?:\/\/[^/]+)\/?$/, "$1/v1");
  return { setting: "OPENAI_BASE_URL", ask: "The server's address", fallback, read };
}

/** Azure's portal shows an endpoint, with or without the path of one deployment. */
function azureAddress(answer: string): string {
  if (/^[\w-]+$/.test(answer)) return `https://${answer}.openai.azure.com/openai/v1`;
  return `${answer.replace(/\/(?:openai\b.*)?$/, "")}/openai/v1`;
}

const PROVIDERS = new Map<string, Provider>([
  [
    "openai",
    { questions: [key("OpenAI"), model("The model", settingsSchema.shape.OPENAI_MODEL.parse(undefined))] },
  ],
  [
    "azure",
    {
      questions: [
        { setting: "OPENAI_BASE_URL", ask: "The resource's name or endpoint", read: azureAddress },
        key("Azure"),
        model("The deployment's name"),
      ],
    },
  ],
  [
    "gemini",
    {
      questions: [key("Gemini"), model("The model", "gemini-flash-latest")],
      settings: { OPENAI_BASE_URL: "https://generativelanguage.googleapis.com/v1beta/openai" },
    },
  ],
  [
    "anthropic",
    {
      questions: [key("Anthropic"), model("The model", "claude-haiku-4-5")],
      settings: { OPENAI_BASE_URL: "https://api.anthropic.com/v1" },
    },
  ],
  [
    "ollama",
    {
      questions: [
        address("http://localhost:11434/v1"),
        model("The model, as `ollama list` names it (start Ollama with OLLAMA_CONTEXT_LENGTH=16384)"),
      ],
      settings: LOCAL,
    },
  ],
  [
    "llama.cpp",
    {
      questions: [
        address("http://localhost:8080/v1"),
        model("A name for the model, to show in reports", "local"),
      ],
      settings: LOCAL,
    },
  ],
]);
const OTHER_PROVIDERS =
  /^(?:bedrock|claude|deepseek|google|groq|lm ?studio|mistral|openrouter|together|vllm|xai)$/;
const CHOICES = [...PROVIDERS.keys(), "none"];

function askSetting(ask: Ask, { setting, ask: message, fallback, read }: Question): Promise<Environment> {
  return untilValid(async () => {
    const answer = await ask(message, { isSecret: setting.endsWith("_KEY"), fallback });
    if (!answer) throw new SetupError(`${setting} needs an answer. See docs/models.md.`);
    const given = { [setting]: read?.(answer) ?? answer };
    loadSettings(given);
    return given;
  });
}

function askProvider(ask: Ask): Promise<Provider> {
  return untilValid(async () => {
    const answer = await ask(`Whose chat model? (${CHOICES.join(", ")})`, { fallback: "none" });
    const name = answer.toLowerCase();
    if (CHOICES.includes(name)) return PROVIDERS.get(name) ?? { questions: [] };
    if (OTHER_PROVIDERS.test(name))
      throw new SetupError(
        `For ${answer}, answer none, and set OPENAI_BASE_URL yourself. See docs/models.md.`,
      );
    // Scripts that were written for release 0.1.0 give an OpenAI key here.
    if (!process.stdin.isTTY && distance(name, closest(name, CHOICES)) > 2)
      return { questions: [], settings: { OPENAI_API_KEY: answer } };
    throw new SetupError(`The model must be one of ${CHOICES.join(", ")}.`);
  });
}

export async function askModel(ask: Ask): Promise<Environment> {
  const { questions, settings } = await askProvider(ask);
  const given = { ...settings };
  for (const question of questions) Object.assign(given, await askSetting(ask, question));
  return given;
}

/** A script that does not answer leaves it unset, which is off: it has agreed to no download. */
export function askEncoder(ask: Ask): Promise<Environment> {
  return untilValid(async (): Promise<Environment> => {
    const answer = await ask(
      "Use the local encoder? It understands meaning and other languages with no key, and downloads about 120 MB from Hugging Face once (yes, no)",
      { fallback: process.stdin.isTTY ? "yes" : "" },
    );
    if (!answer) return {};
    if (!/^(?:y|yes|on|n|no|off)$/i.test(answer)) throw new SetupError("Answer yes or no for the encoder.");
    return { DESKHAND_ENCODER: /^(?:y|on)/i.test(answer) ? "on" : "off" };
  });
}
