import type { ServicePart } from "../../../../adapters/web/operations-types.ts";
import { capitalised } from "../../../domain/capitalised.ts";
import { platformName } from "../../../domain/platform-names.ts";
import type { Readiness } from "../../../health/readiness.ts";

// The checks of `/readyz`, in words for those who work at the desk.

interface Words {
  name: string;
  working: string;
  failing: string;
  remedy: string;
}

const CHECKS = new Map<string, Words>(
  Object.entries({
    database: {
      name: "Database",
      working: "Messages are being stored.",
      failing: "New messages cannot be stored.",
      remedy: "Have whoever runs Deskhand check that Postgres is up and has free space.",
    },
    queue: {
      name: "Queue",
      working: "Workers hear of new messages.",
      failing: "The queue is down, so messages are stored but may not be answered.",
      remedy:
        "Have whoever runs Deskhand start Redis, or check Postgres if there is none. What waits is then answered.",
    },
    answering: {
      name: "Answering",
      working: "No message is stuck.",
      failing: "Some messages are not being answered.",
      remedy: "See what waits on this page, and check that a worker is running.",
    },
    posting: {
      name: "Sending",
      working: "No post is stuck.",
      failing: "Some posts are not getting through.",
      remedy:
        "See what waits on this page. Deskhand keeps trying, and lists under Failures what it gives up on.",
    },
    background: {
      name: "Background tasks",
      working: "Deadlines, reminders and clean-ups are running.",
      failing: "A background task is failing, so reminders may be late.",
      remedy: "Have whoever runs Deskhand read its log.",
    },
    policy: {
      name: "Policy file",
      working: "The policy is in force.",
      failing: "The policy file has a mistake, so the last good policy is still in force.",
      remedy: "Correct the file. Deskhand reads it again without a restart.",
    },
    procedures: {
      name: "Procedures",
      working: "Each fits the tools that it uses.",
      failing: "A procedure cannot run, because a tool is missing or is not as it expects.",
      remedy: "Have whoever runs Deskhand run “deskhand procedures”, which names the file and the line.",
    },
    triage: {
      name: "Triage",
      working: "Staff are told of new tickets.",
      failing: "New tickets are not being announced to staff.",
      remedy:
        "Watch the inbox meanwhile. Restore the channel and invite the bot to it, or name another in DESKHAND_TRIAGE.",
    },
    model: {
      name: "Language model",
      working: "It is answering.",
      failing: "The language model is not answering, so the bot answers without it.",
      remedy: "Check the provider's status and the key. “deskhand doctor” tries them.",
    },
    encoder: {
      name: "Search by meaning",
      working: "Help pages are found by their meaning.",
      failing: "Help pages are found only by their words just now.",
      remedy: "Deskhand tries again every ten minutes. If it lasts, check DESKHAND_ENCODER.",
    },
  }),
);

const NO_MODEL: ServicePart = {
  name: "Language model",
  state: "unused",
  text: "None is set up. The bot answers from its own rules and the help pages.",
  cause: null,
  remedy: null,
};

export function trackerOfCheck(check: string): string | undefined {
  return /^tracker (.+)/.exec(check)?.[1];
}

/** The other checks are named after a tracker, a plug-in or a platform. */
function wordsFor(check: string): Words {
  const known = CHECKS.get(check);
  if (known) return known;
  const tracker = trackerOfCheck(check);
  if (tracker)
    return {
      name: `Issue tracker “${tracker}”`,
      working: "Issues are filed there, and their news comes back.",
      failing: `The issue tracker “${tracker}” cannot be used, so new issues and their news may be held up.`,
      remedy:
        "Deskhand keeps trying. If it lasts, check the tracker's token and project in the policy file. “deskhand doctor” tries them.",
    };
  const plugin = /^plug-in (.+)/.exec(check)?.[1];
  if (plugin)
    return {
      name: `Plug-in “${plugin}”`,
      working: "Its tools can be used.",
      failing: `The tools of the plug-in “${plugin}” cannot be used.`,
      remedy: "Deskhand keeps trying to reach it. “deskhand tools list” gives the cause.",
    };
  const platform = platformName(check.replace(/ token$/, ""));
  if (check.endsWith(" token"))
    return {
      name: `${platform} credentials`,
      working: `${platform} has not refused them.`,
      failing: `${platform} refuses Deskhand's credentials, so nothing can be posted there.`,
      remedy: "Have whoever runs Deskhand renew them and restart it.",
    };
  return {
    name: platform,
    working: `Deskhand is listening for messages from ${platform}.`,
    failing: `Messages from ${platform} are not arriving.`,
    remedy: `Check ${platform}'s status and the network. “deskhand doctor” tries the connection.`,
  };
}

/** Those that fail come first. */
export function partsOf({ checks }: Readiness): ServicePart[] {
  const parts = Object.entries(checks).map(([check, found]): ServicePart => {
    const { name, working, failing, remedy } = wordsFor(check);
    if (found === "ok") return { name, state: "working", text: working, cause: null, remedy: null };
    return {
      name,
      state: "failing",
      text: failing,
      cause: capitalised(found.replace(/; see `.*`$/, "")),
      remedy,
    };
  });
  if (!("model" in checks)) parts.push(NO_MODEL);
  return parts.sort((a, b) => Number(b.state === "failing") - Number(a.state === "failing"));
}
