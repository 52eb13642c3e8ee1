import { TERMINAL } from "../domain/adapter.ts";
import type { Traces } from "../infra/postgres/traces.ts";

export const TOOL_TRACES: Traces = {
  "public.audit_log": {
    where: `starts_with(actor, '${TERMINAL}:') and turn_id is null`,
    putBack: `insert into audit_log (at, actor, role, audience, action, outcome, subject, ids, fields)
      select at, actor, role, audience, action, outcome, subject, ids, fields from kept order by id`,
  },
  // A login that was made here is the one that works: the backup's refresh token may have been spent since.
  "public.plugin_logins": {
    putBack: `insert into plugin_logins select * from kept
      on conflict (plugin) do update
      set (id, url_hash, registration, access_token, refresh_token, refresh_at, refreshing_until, refresh_paused_until) = (
        select id, url_hash, registration, access_token, refresh_token, refresh_at, refreshing_until, refresh_paused_until
        from kept where plugin = excluded.plugin)
      where excluded.access_token is not null`,
  },
};
