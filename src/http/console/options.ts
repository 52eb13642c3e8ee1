import type { Publishing } from "../../desk/answers/publishing.ts";
import type { ChannelQuestions } from "../../desk/channel-questions.ts";
import type { Presses } from "../../desk/commands/presses.ts";
import type { OutsideCalls } from "../../desk/outside-calls.ts";
import type { Policy } from "../../desk/policy/schema.ts";
import type { Staffing } from "../../desk/staffing.ts";
import type { Readiness } from "../../health/readiness.ts";
import type { Database } from "../../infra/postgres/database.ts";
import type { Roster } from "../../people/roster.ts";
import type { StaffDirectory } from "../../people/staff-directory.ts";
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
  readiness(): Promise<Readiness>;
}
