import { z } from "zod";
import type { TrackerSettings } from "../../domain/trackers.ts";
import { duration } from "../../infra/config/values.ts";
import { isLoopback } from "../../infra/loopback.ts";
import { SECOND_MS } from "../../infra/time.ts";

const NOT_AN_ADDRESS = "must be an https address";

/** A token goes with every call, so plain HTTP is only for this machine. */
function isSafeForToken(written: string): boolean {
  if (!URL.canParse(written)) return false;
  const { protocol, hostname } = new URL(written);
  return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
}

/** `text` fills in the settings that a value names. */
export function trackersSchema(text: z.ZodType<string>): z.ZodType<Record<string, TrackerSettings>> {
  const filled = text.pipe(z.string().trim().min(1, "must not be empty"));
  const address = filled.refine(isSafeForToken, NOT_AN_ADDRESS).transform((url) => url.replace(/\/+$/, ""));
  const key = filled.pipe(z.string().regex(/^\w+$/, "must be a key, such as ENG").toUpperCase());
  const common = z.strictObject({
    token: filled,
    webhook_secret: filled.optional(),
    poll_every: duration.refine((ms) => ms >= SECOND_MS, "must be at least 1s").prefault("1m"),
  });
  const linear = common.extend({
    kind: z.literal("linear"),
    team: key,
    api_url: address.prefault("https://api.linear.app/graphql"),
  });
  const jira = common.extend({
    kind: z.literal("jira"),
    site: address,
    api_url: address.optional(),
    email: filled,
    project: key,
    issue_type: filled.prefault("Bug"),
  });
  const github = common.extend({
    kind: z.literal("github"),
    repository: filled.refine(
      (name) => /^[\w.-]+\/[\w.-]+$/.test(name),
      "must be owner/name, such as acme/app",
    ),
    allow_public: z.boolean("must be true or false").default(false),
    api_url: address.prefault("https://api.github.com"),
  });
  const tracker = z.discriminatedUnion("kind", [linear, jira, github], "must be linear, jira or github");
  const name = z.string().regex(/^[a-z][a-z\d-]{0,29}$/);
  return z
    .record(name, tracker, {
      error: ({ code }) =>
        code === "invalid_key" ? "a tracker's name is up to 30 small letters, digits or hyphens" : undefined,
    })
    .default({});
}
