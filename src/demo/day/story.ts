import { DAY_MS as DAY, HOUR_MS as HOUR, MINUTE_MS as MINUTE } from "../../infra/time.ts";
import { DEMO_LEAD as ALEX, JONAS, MEI } from "../staff.ts";
import type { Scene } from "./scene.ts";

// A morning at the sample company, and the days before it. Every person and event is invented.
// The bot's words are not here: it answers each message as it would anyone's.
// Only customers who have an unresolved sample ticket are left with one, and the demo's own people have no scene.

/** Questions for the help pages, some of which they miss. */
const QUESTIONS: Scene[] = [
  {
    who: 15,
    steps: [
      { ago: 5 * DAY + 3 * HOUR, says: "How do I set up single sign-on? We use Okta" },
      { ago: 5 * DAY + 2 * HOUR, presses: "Helpful" },
      { ago: 2 * HOUR + 5 * MINUTE, says: "can I pause a scheduled report over the holidays?" },
    ],
  },
  {
    who: 16,
    steps: [
      { ago: 4 * DAY + HOUR, says: "Hello, how can I add our VAT number to the invoices?" },
      { ago: 4 * DAY + 55 * MINUTE, presses: "Helpful" },
      { ago: 22 * HOUR, says: "Do you have an integration with QuickBooks?" },
      { ago: 22 * HOUR - MINUTE, presses: "No thanks" },
    ],
  },
  {
    who: "bookkeeper",
    steps: [
      { ago: 3 * DAY + 2 * HOUR, says: "is there a quickbooks integration?" },
      { ago: 3 * DAY + 2 * HOUR - MINUTE, presses: "No thanks" },
    ],
  },
  {
    who: "charity",
    steps: [
      { ago: 3 * HOUR + 40 * MINUTE, says: "How much is the Premium plan?" },
      { ago: 3 * HOUR + 38 * MINUTE, says: "Do you offer a discount for charities?" },
      { ago: 3 * HOUR + 37 * MINUTE, presses: "No thanks" },
    ],
  },
];

const RESOLVED: Scene[] = [
  {
    who: 6,
    steps: [
      {
        ago: 3 * DAY + 5 * HOUR,
        says: "The CSV export of our bookings is missing the last row, every single time",
      },
      {
        ago: 3 * DAY + 4 * HOUR + 25 * MINUTE,
        by: MEI,
        replies: "Thanks Farah, I see it too. A fix went out a few minutes ago. Could you export once more?",
      },
      { ago: 3 * DAY + 3 * HOUR, says: "All 214 rows are there now. That was quick!" },
      { ago: 3 * DAY + 2 * HOUR + 50 * MINUTE, by: MEI, resolves: true },
      { ago: 3 * DAY + 2 * HOUR, presses: "Good" },
    ],
  },
  {
    who: 7,
    steps: [
      { ago: 2 * DAY + 6 * HOUR, says: "mobile app crashes whenever I attach a photo to a repair booking" },
      {
        ago: 2 * DAY + 40 * MINUTE,
        by: JONAS,
        replies: "Sorry for the wait, Gustavo. Version 4.3.1 fixes this, and it's in the app stores now.",
      },
      { ago: 2 * DAY + 35 * MINUTE, by: JONAS, resolves: true },
      { ago: DAY + 20 * HOUR, presses: "Bad" },
    ],
  },
  {
    who: 12,
    steps: [
      {
        ago: 5 * HOUR + 10 * MINUTE,
        says: "We were charged for 14 seats this month but we only have 11 tutors",
      },
      {
        ago: 4 * HOUR + 52 * MINUTE,
        by: ALEX,
        replies:
          "You're right, Leila: three invitations that had expired were still counted. I've refunded $36, which takes 5 to 10 business days to show.",
      },
      { ago: 4 * HOUR + 50 * MINUTE, by: ALEX, sets: { addTags: ["billing"] } },
      { ago: 4 * HOUR + 30 * MINUTE, by: ALEX, resolves: true },
      { ago: 4 * HOUR + 5 * MINUTE, presses: "Good" },
    ],
  },
];

/** With a colleague, or waiting on someone. */
const IN_HAND: Scene[] = [
  {
    who: 14,
    steps: [
      { ago: DAY + 2 * HOUR, takesUp: "Wants to merge two workspaces" },
      {
        ago: DAY + 2 * HOUR,
        says: "Please add to ticket {ticket}: we can't have the workspaces merged until our stocktake is finished",
      },
      {
        ago: DAY + HOUR + MINUTE,
        by: ALEX,
        replies: "No problem, Nora. I'll check with you again in three days. Good luck with the counting!",
      },
      { ago: DAY + HOUR, by: ALEX, sets: { status: "open", addTags: ["workspaces"] } },
      { ago: DAY + HOUR, by: ALEX, snoozesFor: 3 * DAY },
    ],
  },
  {
    who: 5,
    steps: [
      { ago: 20 * HOUR, takesUp: "Appointment reminders use the wrong time zone" },
      {
        ago: 20 * HOUR,
        says: "About ticket {ticket}: two more patients turned up an hour early today because of the reminders",
      },
      {
        ago: 19 * HOUR + 20 * MINUTE,
        by: MEI,
        replies:
          "Sorry about that, Dana. Reminders use the workspace's time zone, and yours is set to Chicago. Is the practice on Eastern time? If so, I'll change it for you.",
      },
      {
        ago: 19 * HOUR + 19 * MINUTE,
        by: MEI,
        sets: { status: "open", waitingOn: "customer", addTags: ["reminders"] },
      },
    ],
  },
  {
    who: 4,
    steps: [
      { ago: 4 * HOUR + 20 * MINUTE, takesUp: "Webhook deliveries are an hour late" },
      {
        ago: 4 * HOUR + 20 * MINUTE,
        says: "Re ticket {ticket}: webhooks are still arriving 50-70 min late this morning",
      },
      { ago: 4 * HOUR + 5 * MINUTE, by: ALEX, sets: { addTags: ["api", "bug"] } },
      {
        ago: 4 * HOUR,
        by: ALEX,
        replies:
          "Hi Dmitri, we found a stuck queue and have cleared it. Could you make a test booking and tell me how long its webhook takes?",
      },
      {
        ago: 3 * HOUR + 58 * MINUTE,
        by: ALEX,
        notes: "Platform team restarted the EU queue. Ask them again if it comes back.",
      },
      {
        ago: 22 * MINUTE,
        says: "New bookings come through in a few seconds now. But about 40 from last night never arrived at all, can you resend those?",
      },
    ],
  },
  {
    who: 3,
    steps: [
      { ago: 3 * HOUR, takesUp: "Asks to have the account enabled again" },
      {
        ago: 3 * HOUR,
        says: "Please add to ticket {ticket}: we paid the overdue invoice yesterday, and we have a wedding to cater this week",
      },
      {
        ago: HOUR + 15 * MINUTE,
        by: JONAS,
        replies:
          "Thanks Carmen, your payment has arrived. I've asked a lead to enable the account, and will write as soon as it's done.",
      },
      {
        ago: HOUR + 14 * MINUTE,
        by: JONAS,
        sets: { status: "open", waitingOn: "third_party", addTags: ["billing"] },
      },
      {
        ago: HOUR + 12 * MINUTE,
        by: JONAS,
        asksApproval: {
          tool: "update_customer",
          args: { customer_id: 3, status: "active" },
          reason: "The overdue invoice has been paid.",
        },
      },
    ],
  },
  {
    who: 2,
    steps: [
      { ago: 2 * HOUR + 45 * MINUTE, takesUp: "Logo looks blurred on invoices" },
      {
        ago: 2 * HOUR + 45 * MINUTE,
        says: "Update on ticket {ticket}: tried a 2000px PNG like you suggested, the logo is still fuzzy in the PDF. No rush",
      },
      { ago: 2 * HOUR, by: MEI, sets: { assignee: JONAS, addTags: ["invoices"] } },
    ],
  },
];

/** What the morning has brought. */
const NEW: Scene[] = [
  {
    // The two tickets are duplicates.
    who: 8,
    steps: [
      { ago: 6 * HOUR, takesUp: "Shared links expire too early" },
      {
        ago: 6 * HOUR,
        by: MEI,
        sets: { assignee: MEI, waitingOn: "third_party", addTags: ["bug", "sharing"] },
      },
      {
        ago: 6 * HOUR,
        by: MEI,
        notes: "Hana reported this by phone. Links set to 30 days last only one. Engineering is on it.",
      },
      {
        ago: HOUR + 35 * MINUTE,
        says: "The shared links we send to clients stop working after one day, even though I set them to 30 days",
      },
    ],
  },
  {
    // Just late.
    who: 10,
    steps: [
      { ago: 7 * HOUR, takesUp: "Cannot remove a former employee" },
      {
        ago: 7 * HOUR,
        says: "Ticket {ticket}: the Remove button is still greyed out for Dr Patel, who left last month",
      },
      {
        ago: 6 * HOUR + 10 * MINUTE,
        by: JONAS,
        replies: "Hi Jade, Dr Patel is still the workspace's owner, which is why. Who should take that over?",
      },
      { ago: 6 * HOUR + 9 * MINUTE, by: JONAS, sets: { status: "open", waitingOn: "customer" } },
      {
        ago: HOUR + 7 * MINUTE,
        says: "I've just seen we were charged twice this month, $144 both times. Please refund one of them!",
      },
    ],
  },
  {
    who: 1,
    steps: [
      { ago: 5 * HOUR, takesUp: "API returns 500 for large date ranges" },
      { ago: 5 * HOUR, by: JONAS, sets: { assignee: JONAS, addTags: ["api", "bug"] } },
      {
        ago: 4 * HOUR + 50 * MINUTE,
        says: "For ticket {ticket}: it fails for any range over 90 days. Request id 7f3a-22c1 if that helps",
      },
      {
        ago: 4 * HOUR + 25 * MINUTE,
        by: JONAS,
        replies:
          "That helps a lot, Amara. Engineering has a fix in review. Until it's out, ranges of 60 days are safe.",
      },
      { ago: 4 * HOUR + 24 * MINUTE, by: JONAS, sets: { waitingOn: "third_party" } },
      { ago: 48 * MINUTE, takesUp: "Scheduled shipments report is empty" },
      {
        ago: 48 * MINUTE,
        says: "Please escalate ticket {ticket}. The shipments report was empty again and our drivers are waiting for it",
      },
    ],
  },
  {
    who: 11,
    steps: [
      { ago: 34 * MINUTE, takesUp: "Currency totals differ between two reports" },
      {
        ago: 34 * MINUTE,
        says: "More on ticket {ticket}: Revenue shows €48,210 and Payouts shows €47,655 for the same month. Our auditor comes tomorrow",
      },
      { ago: 31 * MINUTE, says: "Can someone from your team look at this today?" },
      { ago: 20 * MINUTE, by: MEI, sets: { assignee: ALEX, addTags: ["reports"] } },
      {
        ago: 19 * MINUTE,
        by: MEI,
        notes:
          "Alex, can you take this? Revenue converts at the booking day's rate and Payouts at the payout day's, so both are right.",
      },
    ],
  },
  {
    // A guest, whom staff can link to Omar's account.
    who: "omar",
    steps: [
      {
        ago: 12 * MINUTE,
        says: "Hi, Omar Siddiqui from Lantern Travel here. The booking page is just a blank screen on my new iPad",
      },
    ],
  },
];

/** In the order in which their tickets are numbered. */
export const STORY: Scene[] = [...QUESTIONS, ...RESOLVED, ...IN_HAND, ...NEW];
