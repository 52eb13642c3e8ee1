import type { webApi } from "@slack/bolt";
import type { AdapterStore, Intake, Listener } from "../../src/domain/adapter.ts";
import { SetupError } from "../../src/domain/errors.ts";
import { address } from "../../src/domain/people.ts";
import { errorText } from "../../src/domain/text.ts";
import type { Log } from "../../src/infra/log.ts";
import { type Repeating, repeat, SECOND_MS } from "../../src/infra/time.ts";
import { BAD_TOKEN, clientOptions, errorCode } from "./api.ts";
import { decodeEvent } from "./events.ts";
import { formView } from "./forms.ts";
import type { SlackSettings } from "./settings.ts";
import { SLACK } from "./settings.ts";
import { SlackSocket } from "./socket.ts";
import { eventsWebhook, type Store } from "./webhook.ts";
import type { Workspace } from "./workspace.ts";

export interface ListenerParts {
  settings: SlackSettings;
  client: webApi.WebClient;
  workspace: Workspace;
  state: AdapterStore;
  log: Log;
}

/** Both transports hand their payloads to one function, and acknowledge when it resolves. */
export function listenToSlack({ settings, client, workspace, log }: ListenerParts, intake: Intake): Listener {
  const { SLACK_SIGNING_SECRET: signingSecret, SLACK_APP_TOKEN: appToken } = settings;
  if (!signingSecret && !appToken) {
    throw new SetupError(
      "Slack needs a way in: set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.",
    );
  }

  const store: Store = async (payload) => {
    const event = decodeEvent(payload, workspace.known?.botUser);
    // Opening a form changes nothing, and Slack allows three seconds for it. Rights are checked when it is submitted.
    if (event?.kind === "form")
      await client.views.open({ trigger_id: event.triggerId, view: formView(event.form, event.origin) });
    if (event?.kind === "message") await intake.accept(event.message);
    if (event?.kind === "edit") await intake.edit(event.key, event.text, event.markdown);
    if (event?.kind === "delete") await intake.retract(event.key);
    if (event?.kind === "joined") await intake.joined(address(SLACK, event.channel));
    if (event?.kind === "channel") await intake.channelChanged(address(SLACK, event.channel), event.change);
  };
  const socket = appToken ? new SlackSocket(appToken, clientOptions(settings), store, log) : null;
  let signingIn: Repeating | undefined;

  return {
    webhooks: signingSecret ? { "/slack/events": eventsWebhook(signingSecret, store) } : {},
    async start() {
      await workspace.installation().catch((error: Error) => {
        const code = errorCode(error.cause) ?? "";
        if (BAD_TOKEN.includes(code)) {
          throw new SetupError(
            `Slack refused SLACK_BOT_TOKEN (${code}). Copy it again from the app's OAuth & Permissions page.`,
          );
        }
        // Events can be stored meanwhile, and are answered when Slack is back.
        log.warn({ error: errorText(error) }, "Slack cannot be reached yet");
        signingIn = repeat(
          2 * SECOND_MS,
          () => workspace.installation(),
          () => {},
        );
      });
      socket?.start();
    },
    async stop() {
      await Promise.all([socket?.stop(), signingIn?.stop()]);
    },
    problem: () => (workspace.known ? (socket?.problem ?? null) : "Slack cannot be reached"),
  };
}
