import { webApi } from "@slack/bolt";
import type { Finding } from "../../src/domain/adapter.ts";
import { BAD_TOKEN, clientOptions, errorCode, toSendFailure } from "./api.ts";
import { OPTIONAL_FEATURES, SCOPES } from "./manifest.ts";
import type { SlackSettings } from "./settings.ts";

const COPY_TOKEN = "Copy SLACK_BOT_TOKEN again from the app's OAuth & Permissions page";
const REINSTALL = "Update the app from `deskhand manifest slack`, and reinstall it";

function failing(remedy: string): (error: unknown) => string {
  return (error) => {
    const failure = toSendFailure(error);
    if (failure.outcome === "retry" && failure.afterMs) return `${failure.reason}. Try again in a minute`;
    return `${failure.reason}. ${errorCode(error) ? remedy : "Check that this machine can reach Slack"}`;
  };
}

async function wayInProblem(settings: SlackSettings): Promise<string | null> {
  const { SLACK_APP_TOKEN, SLACK_SIGNING_SECRET } = settings;
  if (!SLACK_APP_TOKEN)
    return SLACK_SIGNING_SECRET ? null : "no message can arrive. Set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET";
  return new webApi.WebClient(SLACK_APP_TOKEN, clientOptions(settings)).apps.connections
    .open()
    .then(() => null, failing("Turn on Socket Mode, and make a SLACK_APP_TOKEN with connections:write"));
}

export function tokenProblem(client: webApi.WebClient): Promise<string | null> {
  return client.auth.test().then(
    () => null,
    (error) => {
      if (!BAD_TOKEN.includes(errorCode(error) ?? "")) throw error;
      return `Slack refuses the token: ${errorCode(error)}. ${COPY_TOKEN}`;
    },
  );
}

/** What an app may lack without failing. Slack lists a token's scopes, but never its app's events. */
function optionalFindings(granted: string[] | undefined): Finding[] {
  return OPTIONAL_FEATURES.flatMap(({ name, scopes }) => {
    const missing = scopes.filter((scope) => granted && !granted.includes(scope));
    const warning = `${name} needs the scope ${missing.join(", ")}. See docs/slack.md`;
    return missing.length > 0 ? { what: "slack", problem: null, warning } : [];
  });
}

export async function diagnose(client: webApi.WebClient, settings: SlackSettings): Promise<Finding[]> {
  const auth = await client.auth.test().catch(failing(COPY_TOKEN));
  if (typeof auth === "string") return [{ what: "slack token", problem: auth }];
  const granted = auth.response_metadata?.scopes;
  const missing = SCOPES.filter((scope) => granted && !granted.includes(scope));
  return [
    { what: "slack token", problem: null },
    {
      what: "slack scopes",
      problem: missing.length > 0 ? `missing ${missing.join(", ")}. ${REINSTALL}` : null,
    },
    { what: "slack events", problem: await wayInProblem(settings) },
    ...optionalFindings(granted),
  ];
}

/** Reading a thread back is how a post of unknown outcome is kept from being sent twice. */
export async function channelProblem(client: webApi.WebClient, channel: string): Promise<string | null> {
  const invite = "Check the id, and invite the bot to the channel";
  const info = await client.conversations
    .info({ channel })
    .catch((error) =>
      failing(BAD_TOKEN.includes(errorCode(error) ?? "") ? "Mend SLACK_BOT_TOKEN first" : invite)(error),
    );
  if (typeof info === "string") return info;
  if (info.channel?.is_archived) return "it is archived. Reopen it, or set another";
  if (info.channel?.is_member === false) return `the bot is not in it. ${invite}`;
  return client.conversations
    .history({ channel, limit: 1 })
    .then(({ messages: [latest] = [] }) =>
      latest?.ts ? client.conversations.replies({ channel, ts: latest.ts, limit: 1 }) : null,
    )
    .then(() => null, failing(`The bot cannot read a thread back. ${REINSTALL}`));
}
