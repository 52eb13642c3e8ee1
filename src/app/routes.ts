import type { WebSettings } from "../../adapters/web/settings.ts";
import { DEMO_PEOPLE } from "../demo/examples.ts";
import { toolboxOf } from "../desk/outside-calls.ts";
import type { Readiness } from "../health/readiness.ts";
import { apiRoutes } from "../http/api.ts";
import { isLocal } from "../http/browser-rules.ts";
import { changingRoutes, type Router } from "../http/changing.ts";
import { chatRoutes } from "../http/chat.ts";
import { consoleRoutes } from "../http/console/routes.ts";
import type { Routes } from "../http/server.ts";
import { webRoutes } from "../http/web.ts";
import type { Core } from "./core.ts";
import { type LiveCore, perCore } from "./live-core.ts";

export interface RouterOptions {
  settings: WebSettings;
  /** It has the sample data, and listens on loopback only. */
  hasDemo: boolean;
  publicUrl(): string;
  readiness(): Promise<Readiness>;
}

/** Routes that are made anew for each policy. */
function followingPolicy(live: LiveCore, make: (core: Core) => Router): Router {
  const routesOf = perCore(make);
  return changingRoutes(routesOf(live.current), (serve) => live.use((core) => serve(routesOf(core))));
}

/** What a web process serves to programs and browsers. */
export function createRouters(
  live: LiveCore,
  { settings, hasDemo, publicUrl, readiness }: RouterOptions,
): Routes["routers"] {
  const {
    desk: { db, log },
    model,
  } = live.current;
  const inbox = live.intake;
  const isDemo = hasDemo ? isLocal : () => false;
  return [
    followingPolicy(live, ({ desk: { policy, approvals }, gateway }) =>
      apiRoutes({
        db,
        inbox,
        botName: policy.bot.name,
        toolboxFor: (person) => toolboxOf({ db, gateway, approvals }, person),
        publicUrl,
      }),
    ),
    webRoutes({
      // Made once, so that its counts of streams and requests go on.
      chatApi: chatRoutes({ db, inbox, settings, log, isDemo }),
      consoleApi: followingPolicy(
        live,
        ({ desk: { policy, roster, adapters, identity }, gateway, presses }) =>
          consoleRoutes({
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
      ),
      chatOrigins: settings.WEB_CHAT_ORIGINS,
      demo: { model: model?.name ?? null, people: DEMO_PEOPLE },
      publicUrl,
      isDemo,
    }),
  ];
}
