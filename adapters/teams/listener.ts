import type { Intake, Listener, Webhook, WebhookResponse } from "../../src/domain/adapter.ts";
import { SetupError } from "../../src/domain/errors.ts";
import { address } from "../../src/domain/people.ts";
import { errorText, parseJson } from "../../src/domain/text.ts";
import type { Log } from "../../src/infra/log.ts";
import { MINUTE_MS, type Repeating, repeat, SECOND_MS } from "../../src/infra/time.ts";
import { type Activity, activitySchema, tenantOf } from "./activities.ts";
import { CredentialsRefused } from "./app-token.ts";
import { channelEventIn, teamOf } from "./channel-events.ts";
import type { Conversations } from "./conversations.ts";
import type { Directory } from "./directory.ts";
import { decodeActivity, type TeamsEvent } from "./events.ts";
import type { FeedbackButtons } from "./feedback.ts";
import type { BotFramework } from "./framework.ts";
import { isAllowedService, isAllowedTenant, TEAMS, type TeamsSettings } from "./settings.ts";

/** Other types tell us nothing, not even an address to store. */
const KNOWN_TYPES = [
  "message",
  "messageUpdate",
  "messageDelete",
  "invoke",
  "installationUpdate",
  "conversationUpdate",
];
const UNAUTHORISED: WebhookResponse = {
  status: 401,
  body: "The token is missing, expired or not signed for this bot.",
};

export interface TeamsParts {
  settings: TeamsSettings;
  framework: BotFramework;
  conversations: Conversations;
  directory: Directory;
  feedback: FeedbackButtons;
  log: Log;
}

function whyForeign(activity: Activity, settings: TeamsSettings): string | null {
  const tenants = [tenantOf(activity), activity.channelData?.tenant?.id ?? tenantOf(activity)];
  if (activity.channelId !== "msteams" && settings.TEAMS_AUTH !== "off")
    return "Only Teams is served here, and not Web Chat or any other channel.";
  if (!tenants.every((tenant) => isAllowedTenant(tenant, settings)))
    return "This tenant is not in TEAMS_TENANT_ID or TEAMS_ALLOWED_TENANTS.";
  if (isAllowedService(activity.serviceUrl, settings)) return null;
  return settings.TEAMS_AUTH === "off"
    ? "With TEAMS_AUTH off, the service must be on loopback."
    : "This service host is not in TEAMS_SERVICE_HOSTS.";
}

async function handOver(event: TeamsEvent, { feedback }: TeamsParts, intake: Intake): Promise<void> {
  if (event.kind === "delete") return intake.retract(event.key);
  if (event.kind === "joined") return intake.joined(address(TEAMS, event.channel));
  const { message } = event;
  if (event.kind === "feedback") {
    const content = await feedback.contentOf(message.place.channel, event.postId, event.reaction);
    if (content) await intake.accept({ ...message, content });
    return;
  }
  if (event.kind === "edit") await intake.edit(message.key, message.content.text, message.content.markdown);
  // An edit may be what adds the mention. If the message is already stored, this is one more copy.
  if (event.kind === "message" || (message.place.kind !== "direct" && message.addressee === "bot"))
    await intake.accept(message);
}

async function receive(activity: Activity, parts: TeamsParts, intake: Intake): Promise<TeamsEvent | null> {
  const { conversations, directory } = parts;
  const news = channelEventIn(activity);
  // Teams will tell us nothing about someone in a place that we have left.
  const isLeaving = news?.happened === "bot removed" || news?.happened === "deleted";
  await Promise.all([conversations.note(activity), !isLeaving && directory.noteSender(activity)]);
  for (const { channel, change } of news ? await conversations.follow(news) : [])
    await intake.channelChanged(address(TEAMS, channel), change);
  const event = decodeActivity(activity);
  if (event) await handOver(event, parts, intake);
  return event;
}

/** Nothing of the request outlives it but what is stored: the reply comes later, from a worker. */
function messagesWebhook(parts: TeamsParts, intake: Intake): Webhook {
  const { settings, framework, log } = parts;
  let quietUntil = 0;
  const refuseToken = (): WebhookResponse => {
    // Anyone can send these, so they must not fill the log.
    if (Date.now() >= quietUntil) {
      quietUntil = Date.now() + MINUTE_MS;
      log.warn(
        "A request to /api/messages had no valid token. If it came from Teams, check TEAMS_APP_ID and the clock",
      );
    }
    return UNAUTHORISED;
  };
  return async ({ headers, body }) => {
    const authorization = String(headers.authorization ?? "");
    if (!authorization && settings.TEAMS_AUTH !== "off") return refuseToken();
    const activity = activitySchema.safeParse(parseJson(body.toString())).data;
    if (!activity || (activity.type === "message" && !(activity.id && activity.from))) {
      return { status: 400, body: "The body is not a Bot Framework activity." };
    }
    if (!(await framework.isGenuine(activity.serviceUrl, authorization))) return refuseToken();
    const foreign = whyForeign(activity, settings);
    if (foreign) {
      log.warn({ tenant: tenantOf(activity), reason: foreign }, "A Teams activity was refused");
      return { status: 403, body: foreign };
    }
    if (!KNOWN_TYPES.includes(activity.type)) {
      // Even a reaction says which team a channel is in.
      if (teamOf(activity)) await parts.conversations.note(activity);
      return { status: 200 };
    }

    const event = await receive(activity, parts, intake);
    if (activity.name === "message/submitAction") return { status: 200, body: {} };
    if (activity.name !== "adaptiveCard/action") return { status: 200 };
    // Without an answer of this shape, the client shows an error and presses again.
    const value = event ? "Got it." : "That button no longer does anything.";
    return {
      status: 200,
      body: { statusCode: 200, type: "application/vnd.microsoft.activity.message", value },
    };
  };
}

export function listenToTeams(parts: TeamsParts, intake: Intake): Listener {
  const { framework, log } = parts;
  let problem: string | null = null;
  let watch: Repeating | undefined;
  const signIn = async (): Promise<void> => {
    await framework.token();
    problem = null;
  };
  const noteFailure = (error: unknown): void => {
    if (problem === null)
      log.warn({ error: errorText(error) }, "The bot cannot sign in to Teams. Replies wait until it can");
    problem = `cannot sign in: ${errorText(error)}`;
  };

  return {
    webhooks: { "/api/messages": messagesWebhook(parts, intake) },
    async start() {
      await signIn().catch((error) => {
        if (error instanceof CredentialsRefused) throw new SetupError(error.message);
        noteFailure(error);
      });
      // The token is cached, so this costs a request only when it is about to expire.
      watch = repeat(10 * SECOND_MS, signIn, noteFailure);
    },
    stop: async () => watch?.stop(),
    problem: () => problem,
  };
}
