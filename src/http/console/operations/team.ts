import { Router } from "express";
import { DateTime } from "luxon";
import { z } from "zod";
import type { Team, TeamMember } from "../../../../adapters/web/operations-types.ts";
import { TeamCommands } from "../../../desk/commands/team.ts";
import { TERMINAL } from "../../../domain/adapter.ts";
import { type Person, splitAddress } from "../../../domain/people.ts";
import { platformName } from "../../../domain/platform-names.ts";
import { listColleagues } from "../../../people/colleagues.ts";
import { ownersOfOpenTickets } from "../../../tickets/owners.ts";
import { Refusal } from "../../browser-rules.ts";
import { answerFor, runCommand } from "../commands.ts";
import { read } from "../input.ts";
import type { ConsoleOptions } from "../options.ts";
import { dayText } from "./period.ts";

type Options = Pick<ConsoleOptions, "db" | "policy" | "staff" | "staffing">;

const absence = z.object({
  id: z.string(),
  isAway: z.boolean(),
  /** The day on which they are back. */
  until: z.iso.date("That is not a day. Choose it again.").optional(),
});

/** No platform names those who sign in from the command line, so they are known by their tickets or their session. */
async function membersOf({ db, staff, staffing }: Options, me: Person): Promise<TeamMember[]> {
  await staff.refreshBriefly();
  const [colleagues, owners, onCall] = await Promise.all([
    listColleagues(db),
    ownersOfOpenTickets(db),
    staffing.onCall(db),
  ]);
  const unlisted = [...owners.filter(({ id }) => id.startsWith(`${TERMINAL}:`)), me].map(({ id, name }) => ({
    id,
    name,
    isAway: false,
    backAt: null,
  }));
  const everyone = new Map([...unlisted, ...colleagues].map((member) => [member.id, member]));
  return [...everyone.values()]
    .map(({ id, name, isAway, backAt }) => {
      const { platform } = splitAddress(id);
      return {
        id,
        name,
        platform: platform === TERMINAL ? "Console" : platformName(platform),
        isAway,
        backAt: backAt?.toISOString() ?? null,
        isOnCall: id === onCall,
        openTickets: owners.find((owner) => owner.id === id)?.count ?? 0,
      };
    })
    .sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
}

export function teamRoutes(options: Options): Router {
  const { db, staffing } = options;
  const { hours, on_call } = options.policy;
  const commands = new TeamCommands(staffing, hours);
  return Router()
    .get("/team", async (_request, response) =>
      response.json({
        members: await membersOf(options, response.locals.person),
        hasRota: on_call.rota.length > 0 || Object.keys(on_call.days).length > 0,
        zone: hours.zone,
        tomorrow: dayText(DateTime.now().setZone(hours.zone).plus({ days: 1 })),
      } satisfies Team),
    )
    .post("/team", async ({ body }, response) => {
      const { id, isAway, until } = read(absence, body);
      const { person } = response.locals;
      const member = (await membersOf(options, person)).find((one) => one.id === id);
      if (!member) throw new Refusal(404, "That person is not on the team.");
      const name = isAway ? "away" : "back";
      const outcome = await runCommand(db, person, { action: name }, (tx) =>
        commands.mark(tx, person, member, { name, until }),
      );
      response.json(answerFor(outcome));
    });
}
