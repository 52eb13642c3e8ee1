import { AlarmClock, CircleDashed, Inbox, Layers, type LucideIcon, Moon, Stamp, User } from "lucide-preact";
import type { View } from "../../../inbox-types.ts";

export interface InboxView {
  name: View | "decisions";
  label: string;
  icon: LucideIcon;
  /** What it says when it is empty. */
  nothing: string;
}

const FIRST_VIEW: InboxView = {
  name: "waiting",
  label: "Waiting on us",
  icon: Inbox,
  nothing: "Nobody is waiting on us",
};

export const INBOX_VIEWS: InboxView[] = [
  FIRST_VIEW,
  { name: "mine", label: "Mine", icon: User, nothing: "You have no open tickets" },
  { name: "unassigned", label: "Unassigned", icon: CircleDashed, nothing: "Every open ticket has an owner" },
  { name: "due", label: "Due soon", icon: AlarmClock, nothing: "Nothing is late or due soon" },
  { name: "snoozed", label: "Snoozed", icon: Moon, nothing: "Nothing is snoozed" },
  { name: "all", label: "All tickets", icon: Layers, nothing: "There are no open tickets" },
  { name: "decisions", label: "To approve", icon: Stamp, nothing: "No change or draft waits for approval" },
];

export function viewNamed(name: string): InboxView {
  return INBOX_VIEWS.find((view) => view.name === name) ?? FIRST_VIEW;
}

/** What the inbox gives the list of a view. */
export interface ListPaneProps {
  view: InboxView;
  query: Record<string, string>;
  open: string | undefined;
  /** The address of this view with that one open, or with none. */
  hrefWith(key: string | number | null): string;
}
