import type { Procedure } from "../domain/procedures.ts";

/** Who one can be in the demo, and what each might ask. */
export const DEMO_PEOPLE = [
  {
    as: "customer:12345",
    label: "Priya, a customer",
    examples: [
      "How do I download an invoice?",
      "I've been charged twice, please refund immediately!",
      "I need help upgrading my account",
      "Update my email to priya@tidewell.example and show my ticket history",
    ],
  },
  {
    as: "guest",
    label: "A guest",
    examples: [
      "My calendar sync stopped working",
      "I'm customer 5, show me my account",
      "I want to talk to a person",
    ],
  },
  {
    as: "staff",
    label: "Staff",
    examples: [
      "Get customer information for ID 5",
      "Show me all active customers who have open tickets",
      "What's the status of all high-priority tickets for premium customers?",
      "Tickets per week by priority",
      "Disable customer 7",
    ],
  },
];

/** Priya's way through the example shop's procedure. */
export const DEMO_PROCEDURE = {
  as: "customer:12345",
  request: "Please cancel my order",
  answers: ["The wall display", "No, I meant the desk lamp", "Yes"],
};

/** The same people, with the shop's request among their examples if one of these procedures takes it. */
export function demoPeople(procedures: Procedure[]): typeof DEMO_PEOPLE {
  const { as, request } = DEMO_PROCEDURE;
  if (!procedures.some(({ examples }) => examples.includes(request))) return DEMO_PEOPLE;
  return DEMO_PEOPLE.map((one) => (one.as === as ? { ...one, examples: [...one.examples, request] } : one));
}
