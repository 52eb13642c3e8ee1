// What the console and the server say to each other about issues in trackers.

export interface TicketIssue {
  key: string;
  /** Null if it is no web address. */
  url: string | null;
  tracker: string;
  title: string;
  state: "open" | "in_progress" | "done" | "cancelled" | "gone";
  /** The tracker's own words for the state. */
  stateName: string;
}

export interface TicketIssues {
  linked: TicketIssue[];
  /** The tracker that has yet to create its issue. */
  filingIn: string | null;
  mayFile: boolean;
  mayLink: boolean;
  /** The reply that is suggested since an issue has ended. */
  draft: { key: string; text: string } | null;
}

/** `GET inbox/tickets/ID/issues/suggestion` */
export interface IssueSuggestion {
  title: string;
  text: string;
  trackers: { name: string; mayBePublic: boolean }[];
}
