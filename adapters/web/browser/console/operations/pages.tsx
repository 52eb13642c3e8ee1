import { SavedAnswers } from "../answers/saved-answers.tsx";
import type { Pages } from "../pages.ts";
import { Autonomy } from "./autonomy.tsx";
import { Channels } from "./channels.tsx";
import { Failures } from "./failures.tsx";
import { Health } from "./health.tsx";
import { Reports } from "./reports/reports.tsx";
import { Team } from "./team.tsx";
import { Unanswered } from "./unanswered.tsx";
import "./operations.css";

export const OPERATION_PAGES: Pages = {
  reports: Reports,
  unanswered: Unanswered,
  autonomy: Autonomy,
  answers: SavedAnswers,
  team: Team,
  channels: Channels,
  failures: Failures,
  health: Health,
};
