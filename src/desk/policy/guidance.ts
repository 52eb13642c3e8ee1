import { z } from "zod";
import { topicOf } from "../../domain/acts.ts";
import { GUIDANCE_LENGTH, type Guidance } from "../../domain/guidance.ts";
import { INTENTS } from "../../domain/intent.ts";
import { wordsOf } from "../../domain/words.ts";
import { oneOrMore } from "../../infra/config/values.ts";
import { LABELS } from "../../models/intents/labels.ts";

const TOPICS = LABELS.filter(({ section, intent }) => section === intent).map(topicOf);
/** So that any two fit in a turn. */
const TEXT_LENGTH = GUIDANCE_LENGTH / 2;

const topic = z.string().superRefine((given, context) => {
  if (TOPICS.includes(given)) return;
  const near = TOPICS.filter((one) => one.split(".").some((part) => given.split(".").includes(part)));
  context.addIssue(`must be an intent and its topic, such as ${near.join(", ") || "billing_dispute.refund"}`);
});

const subject = z
  .string("must be text")
  .refine((text) => wordsOf(text).length > 0, "must have a word that names its subject");

const NO_CONDITION =
  "needs an intent, a topic, about or phrases. What always applies goes in bot.instructions";

const when = z
  .strictObject(
    {
      intent: oneOrMore(z.enum(INTENTS)).default([]),
      topic: oneOrMore(topic).default([]),
      about: subject.default(""),
      phrases: oneOrMore(subject).default([]),
    },
    { error: ({ code }) => (code === "invalid_type" ? NO_CONDITION : undefined) },
  )
  .refine((given) => Object.values(given).some(({ length }) => length > 0), NO_CONDITION);

const text = z
  .string("must be text")
  .trim()
  .min(1, "must not be empty")
  .max(TEXT_LENGTH, `must be ${TEXT_LENGTH} characters at most; split it by subject`);

/** The `guidance` section. */
export const guidanceSchema = z
  .record(z.string(), z.strictObject({ when, text }))
  .transform((byName): Guidance[] => Object.entries(byName).map(([name, entry]) => ({ name, ...entry })))
  .prefault({});
