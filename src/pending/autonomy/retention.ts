import { oldRows, type RetentionRule } from "../../infra/postgres/retention.ts";
import { MOST_DRAFTS_COUNTED } from "./rule.ts";

/** No period in the policy is longer than 90 days. */
const IS_PAST_ANY_PERIOD = "greatest(at, disliked_at, corrected_at) < now() - interval '90 days'";
const IS_DECIDED = "outcome in ('unchanged', 'edited', 'discarded')";
const IS_AMONG_LATEST = `${IS_DECIDED} and at >= coalesce((
  select at from topic_answers where topic_id = old.topic_id and ${IS_DECIDED}
  order by at desc offset ${MOST_DRAFTS_COUNTED - 1} limit 1), '-infinity')`;
const STILL_WAITS = "exists (select from drafts where id = old.draft_id and status = 'pending')";

/** An answer stays on its topic's record for as long as any rule could count it. */
export const AUTONOMY_RETENTION: RetentionRule[] = [
  oldRows({
    keptFor: "transcripts",
    table: "topic_answers",
    where: `at < $1 and ${IS_PAST_ANY_PERIOD} and not ${STILL_WAITS} and not (${IS_AMONG_LATEST})`,
  }),
  oldRows({
    keptFor: "transcripts",
    table: "topic_questions",
    where: "created_at < $1 and outcome is not null",
  }),
];
