import type { Publishing } from "../../desk/answers/publishing.ts";
import type { ChannelQuestions } from "../../desk/channel-questions.ts";
import type { Presses } from "../../desk/commands/presses.ts";
import type { OutsideCalls } from "../../desk/outside-calls.ts";
import type { Policy } from "../../desk/policy/schema.ts";
import type { Staffing } from "../../desk/staffing.ts";
import type { Readiness } from "../../health/readiness.ts";
import type { Previews } from "../../incidents/broadcasts/previews.ts";
import type { IncidentCommands } from "../../incidents/commands/commands.ts";
import type { Incidents } from "../../incidents/incidents.ts";
import type { Database } from "../../infra/postgres/database.ts";
import type { Roster } from "../../people/roster.ts";
import type { StaffDirectory } from "../../people/staff-directory.ts";
import type { Connection } from "../../trackers/connections.ts";
import type { Filings } from "../../trackers/filing/filings.ts";
import type { Linking } from "../../trackers/linking.ts";
import type { SessionOptions } from "./session.ts";

/** All that the console's routes use. */
export interface ConsoleOptions extends SessionOptions, OutsideCalls {
  db: Database;
  policy: Pick<Policy, "bot" | "hours" | "on_call" | "autonomy">;
  presses: Presses;
  publishing: Publishing;
  roster: Roster;
  staffing: Staffing;
  staff: Pick<StaffDirectory, "refreshBriefly">;
  channels: Pick<ChannelQuestions, "link">;
  incidents: { incidents: Incidents; previews: Previews; commands: Pick<IncidentCommands, "press"> };
  trackers: { connections: Connection[]; filings: Filings; linking: Linking };
  readiness(): Promise<Readiness>;
}
