import type { TrackerSettings } from "../domain/trackers.ts";
import { openGitHub } from "./github/client.ts";
import { openJira } from "./jira/client.ts";
import { openLinear } from "./linear/client.ts";
import type { Tracker } from "./tracker.ts";

/** It makes no call. */
export function openTracker(settings: TrackerSettings): Tracker {
  switch (settings.kind) {
    case "linear":
      return openLinear(settings);
    case "jira":
      return openJira(settings);
    case "github":
      return openGitHub(settings);
  }
}
