import { setFlagsFromString } from "node:v8";
import { Command, Option } from "commander";
import { SETUP_PAGES } from "../../adapters/platforms.ts";
import type { Service, ServiceOptions } from "../app/service.ts";
import { describePolicy, localhostMistakes } from "../health/hosting.ts";
import { type Context, servedData, withContext } from "./common/context.ts";
import { print } from "./common/output.ts";

const NEXT_STEPS = `
Open that address for the demo. Next:
  In a terminal  npx deskhand demo, or npx deskhand chat --demo
  Go live        follow ${SETUP_PAGES}
  Add a model    put OPENAI_API_KEY in .env, or see docs/models.md
`;

function describe(
  { url, platforms, model, encoder, triage }: Service,
  role: string,
  { config: { settings, web, policyFile }, storage }: Context,
): string {
  const rows = [
    [
      "Data",
      `${storage.isDemo ? "sample data (the demo)" : "your own"}, in ${settings.DATABASE_URL ? "DATABASE_URL" : settings.DATA_DIR}`,
    ],
    ["Role", role === "both" ? "web and worker" : role],
    ["Policy", describePolicy(policyFile, settings)],
    ["Queue", settings.REDIS_URL ? "Redis" : "Postgres"],
    [
      "Platforms",
      [...platforms, ...web.WEB_CHAT_ORIGINS.map((site) => `web chat on ${site}`)].join(", ") || "none",
    ],
    ["Model", model ?? "none: the local classifier and templates answer"],
    [
      "Encoder",
      encoder ? `${encoder}, once the log says that it is ready` : "off: the bot goes by English words",
    ],
    ["Triage", triage ?? "not set: escalations are seen only in the console and by `deskhand status`"],
  ];
  return [
    `Deskhand is listening on ${url}`,
    ...rows.map(([label = "", value]) => `  ${label.padEnd(11)}${value}`),
  ].join("\n");
}

export const start = new Command("start")
  .description("run the service; with nothing set up and no data, run the demo")
  .addOption(
    new Option("--role <role>", "web takes messages in, and worker answers them")
      .choices(["web", "worker", "both"])
      .default("both"),
  )
  .addHelpText("after", "\nExample:\n  deskhand start --demo")
  .action(({ role }: Required<Pick<ServiceOptions, "role">>, command: Command) =>
    withContext(command, { logLevel: "info", data: servedData, stopsItself: true }, async (context) => {
      const { config, storage, log, interrupted } = context;
      // On a large machine V8 lets the heap reach four times what is live, though collecting sooner costs little.
      setFlagsFromString("--heap-growing-percent=40");
      if (storage.isDemo) await (await import("../app/demo-day.ts")).openDemoDay(config, storage, log);
      const service = await (await import("../app/service.ts")).startService(config, storage, log, { role });
      try {
        print(describe(service, role, context));
        for (const { what, problem } of await localhostMistakes(config.settings))
          print(`\n${what}: ${problem}`);
        if (storage.isDemo && service.platforms.length === 0) print(NEXT_STEPS);
        else if (role !== "worker")
          print(`\nFor the console, run \`npx deskhand console${storage.isDemo ? " --demo" : ""}\`.`);
        await interrupted;
      } finally {
        await service.stop();
      }
    }),
  );
