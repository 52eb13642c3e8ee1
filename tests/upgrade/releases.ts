import { readdirSync } from "node:fs";
import { join } from "node:path";

/** Each release has a folder here, which `record.run.ts` makes and nobody edits. */
const FOLDER = join(import.meta.dirname, "releases");

/** By the name that stands for it in a recording: the address of each fake, which has a new port in every run. */
export function addressesIn({ slack, teams }) {
  return {
    "http://slack.invalid": new URL(slack.env.SLACK_API_URL).origin,
    "http://teams.invalid": teams.url,
  };
}

export function releases() {
  return readdirSync(FOLDER).filter((name) => /^\d/.test(name));
}

export function filesOf(version) {
  const folder = join(FOLDER, version);
  return {
    folder,
    backup: join(folder, "deskhand.backup"),
    dump: join(folder, "database.sql.gz"),
    /** All that was outside the database: the policy, the token, and what the platforms had been sent. */
    outside: join(folder, "outside.json"),
    names: join(folder, "interface.txt"),
  };
}
