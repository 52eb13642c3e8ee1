import { strFromU8, unzipSync } from "fflate";
import { teamsManifest } from "../../../adapters/teams/manifest.ts";
import { PACKAGE } from "../../../src/infra/package-path.ts";
import { APP_ID } from "../../support/fake-teams.ts";

export function currentManifest() {
  const options = { name: "Deskhand", description: "Answers questions.", version: PACKAGE.version };
  const { content } = teamsManifest(options, { TEAMS_APP_ID: APP_ID });
  return JSON.parse(strFromU8(unzipSync(content)["manifest.json"]));
}
