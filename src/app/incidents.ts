import { isChannelAddress, PLATFORMS } from "../../adapters/platforms.ts";
import type { Agent } from "../domain/turn.ts";
import { Previews } from "../incidents/broadcasts/previews.ts";
import { SENDING_TIMER, Sending } from "../incidents/broadcasts/sending.ts";
import { IncidentCommands } from "../incidents/commands/commands.ts";
import { reportTimer } from "../incidents/detection.ts";
import { Incidents } from "../incidents/incidents.ts";
import { Latecomers } from "../incidents/latecomers.ts";
import { Proposals } from "../incidents/proposals/proposals.ts";
import { ReportReader } from "../incidents/reports.ts";
import { REPORT_TIMER } from "../incidents/subscriber.ts";
import type { TimerKind } from "../messaging/timers.ts";
import type { Desk } from "./desk.ts";

export interface IncidentParts {
  incidents: Incidents;
  previews: Previews;
  commands: IncidentCommands;
  latecomers: Latecomers;
  timers: Record<string, TimerKind>;
}

/** Wires incidents, but for their subscriber and their line on a card, which every process has. */
export function createIncidents(desk: Desk, skim: Agent["skim"]): IncidentParts {
  const { db, outbox, voices, tickets, roster, linkTo, policy, adapters, publish } = desk;
  const platforms = [...PLATFORMS.keys()].filter((name) => adapters.has(name));
  const reach = { roster, platforms, isChannel: isChannelAddress };
  const reader = new ReportReader(skim);
  const incidents = new Incidents({ engineering: tickets.engineering, reader, publish });
  const proposals = new Proposals({ outbox, roster, linkTo, incidents, reader });
  const previews = new Previews({ voices, reach, reader });
  const sending = new Sending({ outbox, voices, tickets, reach, reader, publish });
  const latecomers = new Latecomers({ db, outbox, voices, tickets, incidents, reader });
  const { hours } = policy;
  return {
    incidents,
    previews,
    latecomers,
    commands: new IncidentCommands({
      db,
      outbox,
      hours,
      linkTo,
      incidents,
      proposals,
      previews,
      sending,
      reader,
    }),
    timers: {
      [REPORT_TIMER]: reportTimer({ reader, proposals, latecomers, rule: policy.incidents }),
      [SENDING_TIMER.kind]: sending.timer,
    },
  };
}
