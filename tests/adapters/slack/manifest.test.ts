import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { webApi } from "@slack/bolt";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { clientOptions } from "../../../adapters/slack/api.ts";
import { diagnose } from "../../../adapters/slack/diagnosis.ts";
import { slackManifest } from "../../../adapters/slack/manifest.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { fakeSlack } from "../../support/fake-slack.ts";
import { scratchFolder } from "../../support/servers.ts";

const manifestFor = (publicUrl?) =>
  parse(slackManifest({ name: "Deskhand", description: "Support", version: "1", publicUrl }).content);

/** Those of release 0.1.0's manifest. */
const RELEASED_SCOPES = `app_mentions:read,chat:write,im:write,channels:history,groups:history,im:history,mpim:history,\
channels:read,groups:read,im:read,mpim:read,users:read,usergroups:read,files:read,files:write,reactions:write`;

test("both manifests, as they are printed, are of Slack's published type", () => {
  const misspelt = manifestFor();
  misspelt.settings.event_subscriptions.bot_events.push("reaction_addde");
  const folder = scratchFolder();
  const types = packagePath("node_modules/@slack/web-api/dist/types/request/manifest.js");
  const manifests = { socket: manifestFor(), http: manifestFor("https://desk.example"), misspelt };
  const files = Object.entries(manifests).map(([name, manifest]) => {
    const source = `export default ${JSON.stringify(manifest)} satisfies import(${JSON.stringify(types)}).Manifest;`;
    writeFileSync(join(folder, `${name}.ts`), source);
    return `${name}.ts`;
  });
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--lib", "es5", "--pretty", "false"];
  const { stdout } = spawnSync(packagePath("node_modules/.bin/tsc"), [...options, ...files], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout.match(/^\S+(?=\(\d)/gm)).toEqual(["misspelt.ts"]);
});

test("the manifest has the Home tab and the shortcut, within Slack's lengths, and no agent view", () => {
  const { features, oauth_config } = manifestFor();
  const [{ name, description, type }] = features.shortcuts;
  expect(Object.keys(features)).toEqual(["bot_user", "app_home", "shortcuts"]);
  expect([features.app_home.home_tab_enabled, type]).toEqual([true, "message"]);
  expect(name.length).toBeLessThanOrEqual(24);
  expect(description.length).toBeLessThanOrEqual(150);
  expect(oauth_config.scopes.bot).toEqual([...RELEASED_SCOPES.split(","), "commands", "reactions:read"]);
});

test("doctor passes an app from the released manifest, and names what to add to it", async () => {
  const slack = await fakeSlack();
  const client = new webApi.WebClient(slack.env.SLACK_BOT_TOKEN, clientOptions(slack.env));
  async function reportWith(scopes) {
    slack.scopes = scopes;
    const findings = await diagnose(client, slack.env);
    expect(findings.filter(({ problem }) => problem)).toEqual([]);
    return findings.map(({ what, warning }) => warning ?? what);
  }
  const passed = ["slack token", "slack scopes", "slack events"];
  expect(await reportWith(RELEASED_SCOPES)).toEqual([
    ...passed,
    "the message shortcut needs the scope commands. See docs/slack.md",
    "working tickets by emoji needs the scope reactions:read. See docs/slack.md",
  ]);
  expect(await reportWith(manifestFor().oauth_config.scopes.bot.join())).toEqual(passed);
});
