import type { ChannelQuestions } from "../../../desk/channel-questions.ts";
import type { Policy } from "../../../desk/policy/schema.ts";
import type { Staffing } from "../../../desk/staffing.ts";
import type { Adapters } from "../../../domain/adapter.ts";
import type { Readiness } from "../../../health/readiness.ts";
import type { Database } from "../../../infra/postgres/database.ts";
import type { Roster } from "../../../people/roster.ts";
import type { StaffDirectory } from "../../../people/staff-directory.ts";
import type { Gateway } from "../../../tools/gateway.ts";

export interface OperationOptions {
  db: Database;
  adapters: Adapters;
  gateway: Pick<Gateway, "call">;
  roster: Roster;
  policy: Pick<Policy, "hours" | "on_call">;
  staffing: Staffing;
  staff: Pick<StaffDirectory, "refresh">;
  channels: Pick<ChannelQuestions, "link">;
  readiness(): Promise<Readiness>;
}
