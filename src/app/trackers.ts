import { TrackerCommands } from "../trackers/commands/commands.ts";
import { type Connection, connect } from "../trackers/connections.ts";
import { Filings } from "../trackers/filing/filings.ts";
import { Linking } from "../trackers/linking.ts";
import { TrackerWorker } from "../trackers/worker.ts";
import type { Desk } from "./desk.ts";

export interface TrackerParts {
  connections: Connection[];
  filings: Filings;
  linking: Linking;
  commands: TrackerCommands;
  workers: TrackerWorker[];
}

/** Wires the policy's trackers, but for their subscriber and their lines on a card, which every process has. */
export function createTrackers({ db, outbox, voices, roster, policy, tickets }: Desk): TrackerParts {
  const { engineering } = tickets;
  const connections = connect(policy.trackers);
  const filings = new Filings(connections, engineering);
  const linking = new Linking(connections, engineering);
  return {
    connections,
    filings,
    linking,
    commands: new TrackerCommands({ db, outbox, connections, filings, linking, replies: tickets.replies }),
    workers: connections.map((one) => new TrackerWorker({ db, outbox, voices, roster, engineering }, one)),
  };
}
