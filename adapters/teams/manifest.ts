import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import type { Manifest, ManifestOptions } from "../../src/domain/adapter.ts";
import type { Environment } from "../../src/infra/config/environment.ts";
import { packagePath } from "../../src/infra/package-path.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { readAppId } from "./settings.ts";

const SCHEMA_VERSION = "1.25";
/** Late enough that the seconds since then fit a 32-bit number. */
const COUNTED_FROM = Date.UTC(2025, 0);
const ICONS = { color: "color.png", outline: "outline.png" };
const SCOPES = ["personal", "team", "groupChat"];
/** Some clients send the title and some the description, so each must work as a message, for staff too. */
const STARTER_PROMPTS = [
  { title: "What can you do?", description: "What can you help me with?" },
  { title: "Show my tickets", description: "What is the status of my tickets?" },
  { title: "Talk to a person", description: "I want to talk to a person" },
];

/**
 * Teams takes an update only with a higher version, and the content also changes with the name and the address. So the
 * last number is the time. Teams refuses a first number of 0.
 */
function packageVersion(release: string): string {
  const [major, minor] = release.split(".");
  return [Number(major) + 1, minor, Math.floor((Date.now() - COUNTED_FROM) / SECOND_MS)].join(".");
}

/** The app package: a zip of the manifest and its two icons. */
export function teamsManifest(
  { name, description, version, publicUrl }: ManifestOptions,
  environment: Environment,
): Manifest {
  const appId = readAppId(environment);
  // Teams insists on these links, and only shows them.
  const site = publicUrl ?? "https://example.com";
  const manifest = {
    $schema: `https://developer.microsoft.com/json-schemas/teams/v${SCHEMA_VERSION}/MicrosoftTeams.schema.json`,
    manifestVersion: SCHEMA_VERSION,
    version: packageVersion(version),
    id: appId,
    developer: { name, websiteUrl: site, privacyUrl: site, termsOfUseUrl: site },
    name: { short: name, full: `${name} support bot` },
    description: {
      short: description,
      full: `${description} Write to it directly, or mention it in a channel.`,
    },
    icons: ICONS,
    accentColor: "#1f4e5f",
    bots: [
      {
        botId: appId,
        scopes: SCOPES,
        supportsFiles: true,
        isNotificationOnly: false,
        commandLists: [{ scopes: SCOPES, commands: STARTER_PROMPTS }],
      },
    ],
    supportsChannelFeatures: "tier1",
    validDomains: [],
    webApplicationInfo: { id: appId, resource: `api://botid-${appId}` },
    // Without these, a follow-up in a thread arrives only if it mentions the bot again.
    authorization: {
      permissions: {
        resourceSpecific: ["ChannelMessage.Read.Group", "ChatMessage.Read.Chat"].map((permission) => ({
          name: permission,
          type: "Application",
        })),
      },
    },
  };
  const icons = Object.values(ICONS).map((file) => [
    file,
    readFileSync(packagePath("adapters", "teams", "icons", file)),
  ]);
  const files = { "manifest.json": strToU8(JSON.stringify(manifest, null, 2)), ...Object.fromEntries(icons) };
  return { fileName: "deskhand-teams.zip", content: zipSync(files) };
}
