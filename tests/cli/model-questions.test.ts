import { expect, test } from "vitest";
import { askEncoder, askModel } from "../../src/cli/common/model-questions.ts";

/** As from a pipe. Every answer must be asked for. */
async function answer(asking, answers) {
  const left = [...answers];
  const given = await asking(async (_, { fallback = "" } = {}) => left.shift() || fallback);
  expect(left).toEqual([]);
  return given;
}

const AZURE = "https://acme.openai.azure.com/openai/v1";

test.each([
  [[], undefined, undefined, undefined],
  [["none"], undefined, undefined, undefined],
  [["sk-old-script"], undefined, "sk-old-script", undefined],
  [["OpenAI", "k"], undefined, "k", "gpt-4.1-mini"],
  [["azure", "acme", "k", "bot"], AZURE, "k", "bot"],
  [["azure", "https://acme.openai.azure.com/", "k", "bot"], AZURE, "k", "bot"],
  [
    ["azure", "https://acme.openai.azure.com/openai/deployments/x?api-version=1", "k", "bot"],
    AZURE,
    "k",
    "bot",
  ],
  [["gemini", "k", "g"], "https://generativelanguage.googleapis.com/v1beta/openai", "k", "g"],
  [["anthropic", "k"], "https://api.anthropic.com/v1", "k", "claude-haiku-4-5"],
  [["ollama", "http://box:11434", "granite4"], "http://box:11434/v1", undefined, "granite4"],
  [["llama.cpp"], "http://localhost:8080/v1", undefined, "local"],
])("init's answers %j set up a model", async (answers, address, key, model) => {
  const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL } = await answer(askModel, answers);
  expect([OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL]).toEqual([address, key, model]);
});

test.each([
  [askModel, ["olama"], "must be one of"],
  [askModel, ["Groq"], "set OPENAI_BASE_URL"],
  [askModel, ["gemini"], "OPENAI_API_KEY needs an answer"],
  [askModel, ["ollama", "box"], "OPENAI_BASE_URL"],
  [askEncoder, ["perhaps"], "yes or no"],
])("init refuses the wrong answer in case %#", async (asking, answers, message) => {
  await expect(answer(asking, answers)).rejects.toThrow(message);
});

test.each([
  ["Yes", { DESKHAND_ENCODER: "on" }],
  ["n", { DESKHAND_ENCODER: "off" }],
  ["", {}],
])("init's answer %j for the encoder gives %j", async (given, settings) => {
  expect(await answer(askEncoder, [given])).toEqual(settings);
});
