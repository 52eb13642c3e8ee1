import { Refused } from "../domain/errors.ts";
import { truncate } from "../domain/text.ts";
import type { TrackerSettings } from "../domain/trackers.ts";
import { openTracker } from "./open.ts";
import type { Tracker } from "./tracker.ts";

/** A tracker of the policy file. */
export interface Connection {
  name: string;
  settings: TrackerSettings;
  client: Tracker;
}

/** It makes no call. */
export function connect(trackers: Record<string, TrackerSettings>): Connection[] {
  return Object.entries(trackers).map(([name, settings]) => ({
    name,
    settings,
    client: openTracker(settings),
  }));
}

export function mayBePublic({ settings }: Connection): boolean {
  return settings.kind === "github" && settings.allow_public;
}

/** By a name in the policy or by a kind, as it was typed. With neither, all of them. */
export function connectionsCalled(connections: Connection[], typed: string | null): Connection[] {
  if (connections.length === 0)
    throw new Refused(
      "No issue tracker is set up, so I've done nothing. Add one under “trackers” in the policy file.",
    );
  if (typed === null) return connections;
  const byName = connections.filter(({ name }) => name === typed.toLowerCase());
  const byKind = connections.filter(({ settings }) => settings.kind === typed.toLowerCase());
  if (byName.length + byKind.length > 0) return byName.length > 0 ? byName : byKind;
  const names = connections.map(({ name }) => name).join(", ");
  throw new Refused(`No tracker is called “${truncate(typed, 40)}”, so I've done nothing. I know ${names}.`);
}
