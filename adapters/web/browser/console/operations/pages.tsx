import type { Pages } from "../pages.ts";
import { Channels, Failures, Listings } from "./listings.tsx";

export const OPERATION_PAGES: Pages = {
  reports: () => <Listings path="reports" />,
  unanswered: () => <Listings path="gaps" />,
  failures: Failures,
  channels: Channels,
  health: () => <Listings path="health" />,
};
