/** What the bot says when someone refers to an earlier conversation or ticket. */
export const MEMORY_LINES = {
  recalled_conversation: "I found your earlier message, from {day}: “{words}”.",
  recalled_others: "I found an earlier message here, from {day}: “{words}”.",
  recalled_ticket: "I found ticket #{ticket}, from {day}: “{words}”. It is {status}.",
  recalled_reopens: "Your message reopens it.",
  recalled_answer: "This is what I answered then:",
  recalled_no_answer: "I had no answer to it then.",
  recalled_nothing: "I can't find an earlier conversation like that from here.",
  recall_one: "Do you mean this one, from {day}: “{words}”?",
  recall_which: "Which one do you mean?",
  recall_candidate: "{number}. From {day}: “{words}”",
  recall_declined: "All right. Tell me what it is about, and I'll take it from there.",
  label_that_one: "Yes, that one",
  label_first: "The first",
  label_second: "The second",
  label_another: "Something else",
} as const;
