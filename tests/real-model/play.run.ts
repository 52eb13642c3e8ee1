import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/app/config.ts";
import { diagnose } from "../../src/app/doctor.ts";
import { DEMO_PEOPLE } from "../../src/demo/examples.ts";
import { readCases } from "../../src/eval/cases.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { silentLog } from "../support/servers.ts";
import { terminalWorld } from "../support/world.ts";
import { play } from "./play.ts";
import { breachesIn } from "./promises.ts";
import { realServer } from "./server.ts";

const {
  REAL_MODEL,
  OPENAI_API_KEY,
  OPENAI_MODEL = "local",
  EVERY = "21",
  FROM = "0",
  DEMO = "on",
} = process.env;

/** Each of the demo's examples, as a conversation of its own. They state no expectation, so a plea for a person is marked here. */
const DEMO_CONVERSATIONS = DEMO_PEOPLE.flatMap(({ as, examples }) =>
  examples.map((text) => ({
    as,
    conversation: [
      {
        text,
        expect: /a person/.test(text) ? { acts: ["want_person"] } : { escalates: /refund/.test(text) },
      },
    ],
  })),
);

function sampleOfConversations() {
  const all = readdirSync(packagePath("examples", "conversations")).flatMap((name) => {
    const path = (file) => packagePath("examples", "conversations", name, file);
    if (!existsSync(path("conversations.jsonl"))) return [];
    // One set is about the demo's own pages.
    const pages = existsSync(path("pages")) ? path("pages") : null;
    return readCases(path("conversations.jsonl")).map((one) => ({ ...one, pages }));
  });
  return all.filter((_, at) => at % Number(EVERY) === Number(FROM));
}

const print = (text) => process.stdout.write(`${text}\n`);

function printTurn({ text, answers, reply, trace }, breaches) {
  const said = answers.map(
    (message) =>
      message?.tool_calls?.map((call) => `${call.function.name}${call.function.arguments}`).join(" ") ??
      message?.content,
  );
  const notes = trace.filter(({ tokens }) => tokens).map(({ decision, model }) => `${decision} [${model}]`);
  const lines = [
    ...said.map((one) => `model: ${one}`),
    ...notes.map((one) => `trace: ${one}`),
    `reply: ${reply}`,
  ];
  print(`> ${text}`);
  for (const line of [...lines, ...breaches.map((one) => `BROKEN: ${one}`)])
    print(`    ${line.replace(/\s+/g, " ")}`);
}

test("a real server takes every request, and nothing that its model says breaks a promise", async () => {
  if (!REAL_MODEL)
    throw new Error("Set REAL_MODEL to a server's address, or to a GGUF file or hub name for llama-server.");
  const { url, exchanges } = await realServer(REAL_MODEL);
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY, OPENAI_MODEL, OPENAI_TIMEOUT_SECONDS: "300" };

  const findings = await diagnose(loadConfig((await terminalWorld({ env })).env), "real", silentLog);
  const doctor = findings.filter(({ what }) => what.startsWith("model"));
  for (const { what, problem } of doctor) print(`doctor: ${what}: ${problem ?? "ok"}`);

  const [turns, breaches] = [[], []];
  for (const conversation of [...(DEMO === "on" ? DEMO_CONVERSATIONS : []), ...sampleOfConversations()]) {
    print(`\nAs ${conversation.as}`);
    for await (const turn of play(conversation, env, exchanges)) {
      const broken = breachesIn(turn);
      printTurn(turn, broken);
      turns.push(turn);
      breaches.push(...broken.map((one) => `${turn.text}: ${one}`));
    }
  }

  const refused = exchanges
    .filter(({ status }) => status !== 200)
    .map(({ status, body }) => `${status} ${body}`);
  const having = (pattern) =>
    turns.filter(({ trace }) => trace.some(({ decision }) => pattern.test(decision))).length;
  const counts = {
    "requests accepted": exchanges.length - refused.length,
    "requests refused": refused.length,
    messages: turns.length,
    "  that went to the model": turns.filter(({ usedModel }) => usedModel).length,
    "  where it called a tool": turns.filter(({ answers }) => answers.some((message) => message?.tool_calls))
      .length,
    "  where its words were shown": turns.filter(({ prose }) => prose).length,
    "  where its words failed a check": having(/failed a check/),
    "  that fell back on the local reader": having(/fell back/),
    "promises broken": breaches.length,
  };
  print("");
  for (const [what, count] of Object.entries(counts)) print(`${what.padEnd(40)}${count}`);
  expect({ refused, breaches, doctor: doctor.filter(({ problem }) => problem) }).toEqual({
    refused: [],
    breaches: [],
    doctor: [],
  });
});
