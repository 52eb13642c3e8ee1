import type { webApi } from "@slack/bolt";
import type { Finding } from "../../src/domain/adapter.ts";

/** Who the bot is, and whose workspace it is in. */
export interface Installation {
  botUser: string;
  botId: string | undefined;
  team: string | undefined;
  enterprise: string | undefined;
  url: string | undefined;
}

const ORG_WIDE =
  "the app is installed for a whole Enterprise Grid organisation, so nobody counts as a member of its workspace. Install it in one workspace, and use that token";
const ROTATING =
  "the token expires within 12 hours, and Deskhand does not renew it. Token rotation cannot be turned off, so make a new app from `deskhand manifest slack`";

/** The kinds of installation that Deskhand cannot work with. Empty for an ordinary one, or when Slack will not say. */
export async function installationFindings(client: webApi.WebClient): Promise<Finding[]> {
  const auth = await client.auth.test().catch(() => null);
  const problems = [
    ...(auth?.is_enterprise_install ? [ORG_WIDE] : []),
    ...(auth?.expires_in || client.token?.startsWith("xoxe.") ? [ROTATING] : []),
  ];
  return problems.map((problem) => ({ what: "slack installation", problem }));
}
