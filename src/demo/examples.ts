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
