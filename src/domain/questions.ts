import { type Reply, say } from "./reply.ts";
import { type Confirmation, PLUGIN_SEPARATOR, pluginToolInWords } from "./tools.ts";
import { describeArguments, type Template, type Wording } from "./wording.ts";

function templateFor({ tool, args }: Confirmation): Template {
  if (tool === "create_ticket") return "confirm_ticket";
  if (tool === "escalate_ticket") return "confirm_escalation";
  return args.internal === false ? "confirm_comment" : "confirm_note";
}

/** Asks about a change, and shows all of the arguments that a go-ahead will run. */
export function questionAbout(change: Confirmation, wording: Wording): Reply {
  const { tool, args } = change;
  if (tool.includes(PLUGIN_SEPARATOR))
    return [
      say(wording("confirm_plugin", { tool: pluginToolInWords(tool) })),
      say(JSON.stringify(args, null, 2)),
    ];
  if (tool.startsWith("update_"))
    return [say(wording("confirm_change", { change: describeArguments(args) }))];

  const { ticket_id, internal: _, text, issue, reason, ...others } = args;
  return [
    say(wording(templateFor(change), { ticket: String(ticket_id) })),
    ...[text, issue, reason].flatMap((words) => (words === undefined ? [] : [say(`“${words}”`)])),
    ...Object.entries(others).map(([name, value]) => say(`${name.replace("_", " ")}: ${value}`)),
  ];
}
