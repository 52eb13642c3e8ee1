import type { WebSettings } from "../../adapters/web/settings.ts";
import { demoPeople } from "../demo/examples.ts";
import { toolboxOf } from "../desk/outside-calls.ts";
import type { Changes } from "../domain/changes.ts";
import type { Readiness } from "../health/readiness.ts";
import { apiRoutes } from "../http/api.ts";
import { isLocal } from "../http/browser-rules.ts";
import { changingRoutes, type Router } from "../http/changing.ts";
import { chatRoutes } from "../http/chat.ts";
import { liveRoutes } from "../http/console/live/routes.ts";
import { consoleRoutes } from "../http/console/routes.ts";
import type { SessionOptions } from "../http/console/session.ts";
import type { Routes } from "../http/server.ts";
import { trackerRoutes } from "../http/trackers.ts";
import { webRoutes } from "../http/web.ts";
import { receiveWebhook } from "../trackers/webhook.ts";
import type { Core } from "./core.ts";
import { type LiveCore, perCore } from "./live-core.ts";

export interface RouterOptions {
  settings: WebSettings;
  /** It has the sample data, and listens on loopback only. */
  hasDemo: boolean;
  publicUrl(): string;
  readiness(): Promise<Readiness>;
  changes: Changes;
  /** Aborted when the server is about to close. */
  closing: AbortSignal;
}

/** Routes that are made anew for each policy. */
function followingPolicy(live: LiveCore, make: (core: Core) => Router): Router {
  const routesOf = perCore(make);
  return changingRoutes(routesOf(live.current), (serve) => live.use((core) => serve(routesOf(core))));
}

/** What a web process serves to programs and browsers. */
export function createRouters(
  live: LiveCore,
  { settings, hasDemo, publicUrl, readiness, changes, closing }: RouterOptions,
): Routes["routers"] {
  const {
    desk: { db, log },
    model,
  } = live.current;
  const inbox = live.intake;
  const isDemo = hasDemo ? isLocal : () => false;
  const session = (): SessionOptions => {
    const { adapters, identity } = live.current.desk;
    return { db, adapters, identity, publicUrl, isDemo };
  };
  return [
    trackerRoutes((name, request) => receiveWebhook(db, live.current.trackers.connections, name, request)),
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
      chatApi: chatRoutes({ db, inbox, changes, settings, log, desk: () => live.current.desk, isDemo }),
      // A stream lasts for hours, and must not keep an old policy's core open.
      consoleApi: liveRoutes({ changes, closing, log, session }).use(
        followingPolicy(live, ({ desk, gateway, presses, incidents, trackers }) =>
          consoleRoutes({ ...desk, gateway, presses, incidents, trackers, readiness, publicUrl, isDemo }),
        ),
      ),
      chatOrigins: settings.WEB_CHAT_ORIGINS,
      demo: { model: model?.name ?? null, people: demoPeople(live.current.desk.policy.procedures) },
      publicUrl,
      isDemo,
    }),
  ];
}
