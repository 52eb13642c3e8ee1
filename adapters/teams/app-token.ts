import { z } from "zod";
import { MINUTE_MS, SECOND_MS } from "../../src/infra/time.ts";
import type { TeamsSettings } from "./settings.ts";

const grant = z.object({ access_token: z.string(), expires_in: z.coerce.number() });

/** Entra has looked at our credentials and said no. */
export class CredentialsRefused extends Error {}

/** The bot's own token, from its client secret. The SDK's way has retries of its own and a fixed host. */
export function secretToken(settings: TeamsSettings): () => Promise<string> {
  let current: { token: string; renewAt: number } | undefined;
  return async () => {
    if (current && Date.now() < current.renewAt) return current.token;
    const response = await fetch(
      `${settings.TEAMS_LOGIN_URL.replace(/\/$/, "")}/${settings.TEAMS_TENANT_ID}/oauth2/v2.0/token`,
      {
        method: "POST",
        body: new URLSearchParams({
          grant_type: "client_credentials",
          client_id: settings.TEAMS_APP_ID ?? "",
          client_secret: settings.TEAMS_APP_SECRET ?? "",
          scope: "https://api.botframework.com/.default",
        }),
        signal: AbortSignal.timeout(8 * SECOND_MS),
      },
    );
    if (response.status === 400 || response.status === 401) {
      const code = /AADSTS\d+/.exec(await response.text())?.[0] ?? response.status;
      throw new CredentialsRefused(
        `Entra refused TEAMS_APP_ID, TEAMS_TENANT_ID or TEAMS_APP_SECRET (${code}). The secret is its value, not its id.`,
      );
    }
    if (!response.ok) throw new Error(`Entra answered ${response.status}`);
    const { access_token: token, expires_in } = grant.parse(await response.json());
    current = { token, renewAt: Date.now() + expires_in * SECOND_MS - 5 * MINUTE_MS };
    return token;
  };
}
