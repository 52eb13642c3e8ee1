import type { WebSettings } from "../../adapters/web/settings.ts";
import { DEMO_PEOPLE } from "../demo/examples.ts";
import { toolboxOf } from "../desk/outside-calls.ts";
import type { Readiness } from "../health/readiness.ts";
import { apiRoutes } from "../http/api.ts";
import { isLocal } from "../http/browser-rules.ts";
import { chatRoutes } from "../http/chat.ts";
import { consoleRoutes } from "../http/console/routes.ts";
import type { Routes } from "../http/server.ts";
import { webRoutes } from "../http/web.ts";
import type { Core } from "./core.ts";

export interface RouterOptions {
  settings: WebSettings;
  /** It has the sample data, and listens on loopback only. */
  hasDemo: boolean;
  publicUrl(): string;
  readiness(): Promise<Readiness>;
}

/** What a web process serves to programs and browsers. */
export function createRouters(
  { desk, inbox, gateway, presses, model }: Core,
  { settings, hasDemo, publicUrl, readiness }: RouterOptions,
): Routes["routers"] {
  const { db, log, policy, roster, adapters, identity, approvals } = desk;
  const isDemo = hasDemo ? isLocal : () => false;
  return [
    apiRoutes({
      db,
      inbox,
      botName: policy.bot.name,
      toolboxFor: (person) => toolboxOf({ db, gateway, approvals }, person),
      publicUrl,
    }),
    webRoutes({
      chatApi: chatRoutes({ db, inbox, settings, log, isDemo }),
      consoleApi: consoleRoutes({
        db,
        adapters,
        identity,
        presses,
        gateway,
        triage: roster.triage,
        timeZone: policy.hours.zone,
        readiness,
        publicUrl,
        isDemo,
      }),
      chatOrigins: settings.WEB_CHAT_ORIGINS,
      demo: { model: model?.name ?? null, people: DEMO_PEOPLE },
      publicUrl,
      isDemo,
    }),
  ];
}
