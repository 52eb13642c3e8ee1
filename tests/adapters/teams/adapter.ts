import { createTeams } from "../../../adapters/teams/platform.ts";
import { readTeamsSettings } from "../../../adapters/teams/settings.ts";
import { adapterStore } from "../../../src/messaging/adapter-store.ts";
import { fakeTeams } from "../../support/fake-teams.ts";
import { silentLog, testDatabase } from "../../support/servers.ts";

/** The adapter alone, on a real store and the fake connector. `heard` holds what it hands to the inbox. */
export async function teamsAdapter({ log = silentLog } = {}) {
  const [teams, { db, rows }] = await Promise.all([fakeTeams(), testDatabase()]);
  const store = adapterStore(db, "teams");
  const platform = () => createTeams(readTeamsSettings(teams.env), store, log);
  const heard = [];
  const intake = Object.fromEntries(
    ["accept", "edit", "retract", "joined", "channelChanged"].map((name) => [
      name,
      async (...given) => heard.push([name, ...given]),
    ]),
  );
  const { adapter, listen } = platform();
  const webhook = listen(intake).webhooks["/api/messages"];
  return {
    teams,
    store,
    db,
    rows,
    heard,
    adapter,
    /** As in another process: it shares only the store. */
    another: () => platform().adapter,
    receive: async (activity, token = teams.sign()) =>
      webhook({
        headers: { authorization: `Bearer ${await token}` },
        body: Buffer.from(JSON.stringify(activity)),
      }),
  };
}
