import type { Outcome } from "../../domain/outcome.ts";
import { refuse } from "../../domain/outcome.ts";
import type { Person } from "../../domain/people.ts";
import { plural } from "../../domain/text.ts";
import type { TurnMessage } from "../../domain/turn.ts";
import type { Sql, Transaction } from "../../infra/postgres/database.ts";
import { colleagueNamed, listColleagues, setAway } from "../../people/colleagues.ts";
import type { Hours } from "../../tickets/hours.ts";
import { formatTime } from "../../tickets/hours.ts";
import { workloads } from "../../tickets/store.ts";
import type { Owner } from "../../tickets/ticket.ts";
import type { Staffing } from "../staffing.ts";
import type { TeamCommand } from "./command.ts";
import { REST_OF_DAY, readFutureTime } from "./times.ts";

type Absence = { name: "away"; until: string | undefined; beginsLater?: true } | { name: "back" };

/** Who is away, and who is on call. */
export class TeamCommands {
  private readonly staffing: Staffing;
  private readonly hours: Hours;

  constructor(staffing: Staffing, hours: Hours) {
    this.staffing = staffing;
    this.hours = hours;
  }

  async setAway(
    tx: Transaction,
    { caller, content }: TurnMessage,
    command: Exclude<TeamCommand, { name: "team" }>,
  ): Promise<Outcome> {
    const colleague = await colleagueNamed(tx, command.who, content.mentions ?? [], caller.person);
    return this.mark(tx, caller.person, colleague, command);
  }

  /** For a colleague who has been found already. */
  async mark(tx: Transaction, person: Person, colleague: Owner, command: Absence): Promise<Outcome> {
    const isOwn = colleague.id === person.id;
    if (!isOwn && person.role !== "lead") return refuse("Only a lead can say that for a colleague.");
    const subject = isOwn ? "You are" : `${colleague.name} is`;
    if (command.name === "back") {
      await setAway(tx, colleague, null);
      return { text: `${subject} back, and can be given tickets again.` };
    }
    if (command.beginsLater)
      return refuse(
        "An absence can only begin now, so I've changed nothing. When it does, say when it ends, as in “away until Monday”.",
      );
    const until = command.until ? this.endOfAbsence(command.until) : null;
    await setAway(tx, colleague, until ?? "infinity");
    const when = until
      ? formatTime(this.hours, until)
      : `I'm told “${isOwn ? "back" : `mark ${colleague.name} back`}”`;
    const load = (await workloads(tx)).get(colleague.id) ?? 0;
    const kept =
      load > 0
        ? ` The ${plural(load, "ticket")} already assigned ${load === 1 ? "stays" : "stay"}, and the leads hear of any news.`
        : "";
    return { text: `${subject} away until ${when}, and will be given no new tickets.${kept}` };
  }

  async list(sql: Sql): Promise<Outcome> {
    const colleagues = await listColleagues(sql);
    const loads = await workloads(sql);
    const onCall = await this.staffing.onCall(sql);
    const lines = colleagues
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ id, name, isAway, backAt }) => {
        const away = isAway && (backAt ? `away until ${formatTime(this.hours, backAt)}` : "away");
        return `• ${name}: ${[`${plural(loads.get(id) ?? 0, "ticket")} to act on`, away].filter(Boolean).join(", ")}`;
      });
    const name = colleagues.find(({ id }) => id === onCall)?.name ?? onCall;
    return {
      text: [
        name ? `${name} is on call.` : "Nobody is on call.",
        ...lines,
        "The rota is set in the policy file.",
      ].join("\n"),
    };
  }

  /** Whoever is "away today" is back tomorrow. */
  private endOfAbsence(until: string): Date {
    return readFutureTime(REST_OF_DAY.test(until) ? "tomorrow" : until, this.hours, new Date());
  }
}
