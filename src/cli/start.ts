import { setFlagsFromString } from "node:v8";
import { Command, Option } from "commander";
import type { Config } from "../app/config.ts";
import { SETUP_PAGES } from "../app/platforms.ts";
import type { Service, ServiceOptions } from "../app/service.ts";
import type { DataChoice } from "../app/storage.ts";
import { chatUntilQuit } from "./chat.ts";
import { type Context, print, withContext } from "./context.ts";

const NEXT_STEPS = `
Try it here, or in another terminal with \`npx deskhand chat --demo\`:
  as staff:           Show me all active customers who have open tickets
  as customer:12345:  I've been charged twice, please refund immediately!

Next:
  Go live:      follow ${SETUP_PAGES.join(" or ")}. \`npm start -- --demo\` keeps this sample data.
  Add a model:  put OPENAI_API_KEY in .env.
`;

function dataFor({ settings, platforms }: Config): DataChoice {
  return platforms.length === 0 && !settings.DATABASE_URL ? "demo-if-empty" : "real";
}

function describe(
  { url, platforms, model }: Service,
  role: string,
  { config: { settings }, storage }: Context,
): string {
  const rows = [
    [
      "Data",
      `${storage.isDemo ? "sample data (the demo)" : "your own"}, in ${settings.DATABASE_URL ? "DATABASE_URL" : settings.DATA_DIR}`,
    ],
    ["Role", role === "both" ? "web and worker" : role],
    ["Queue", settings.REDIS_URL ? "Redis" : "Postgres"],
    ["Platforms", platforms.join(", ") || "none"],
    ["Model", model ?? "none: the local classifier and templates answer"],
    [
      "Triage",
      settings.DESKHAND_TRIAGE ?? "not set: escalations are stored, and `deskhand status` lists them",
    ],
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
    withContext(command, { logLevel: "info", data: dataFor, stopsItself: true }, async (context) => {
      const { config, storage, log, interrupted } = context;
      // On a large machine V8 lets the heap reach four times what is live, though collecting sooner costs little.
      setFlagsFromString("--heap-growing-percent=40");
      const service = await (await import("../app/service.ts")).startService(config, storage, log, { role });
      try {
        print(describe(service, role, context));
        const isFirstLook = storage.isDemo && service.platforms.length === 0;
        const canChat = isFirstLook && process.stdin.isTTY;
        if (isFirstLook) print(canChat ? NEXT_STEPS : NEXT_STEPS.replace("here, or ", ""));
        if (canChat)
          await chatUntilQuit({ ...context, log: log.child({}, { level: "error" }) }, { as: "staff" });
        else await interrupted;
      } finally {
        await service.stop();
      }
    }),
  );
