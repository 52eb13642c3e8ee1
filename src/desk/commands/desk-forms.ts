import type { Mode } from "../../domain/modes.ts";
import type { Command, Form } from "./command.ts";
import { PERSON } from "./ticket-forms.ts";
import { isTime, REST_OF_DAY, readLength } from "./times.ts";

// The ways to write the commands that are about no one ticket.

const SHOW = "(?:(?:show|list|give)(?: me)? |what(?:'s| is) (?:in |on )?)?";
const ACCOUNT = "(?:(?:customer|account) )?(?<account>.{1,80}?)";
const MODE = "(?<mode>auto|mention|draft|off)(?: mode)?";
const EVERYWHERE = "(?:everywhere|(?:in |for |of )?(?:all(?: channels)?|every channel))";
const AWAY =
  "(?:away|afk|off(?: sick)?|out(?: sick)?|ooo|out of (?:the )?office|on (?:leave|holiday|vacation|pto))";
const UNTIL = "(?:,? (?<end>for |back |until |till? )?(?<until>.{1,40}))?";
const COLLEAGUE =
  "(?<who>@\\S+(?: \\p{L}+)?|(?!(?:it|this|that|everything)\\b)\\p{L}+(?= is (?:away|on |ooo|(?:off|out) sick)))";
const I_AM = "(?:i'?m |i am |i'll be |(?:mark|set) me (?:as )?)";
const TOPIC = "(?<topic>.{1,200})";
const DOMAIN = String.raw`(?<domain>\S+)`;

function away({ who = "me", until, end }: Record<string, string | undefined>): Command | null {
  if (until === undefined || REST_OF_DAY.test(until) || readLength(until) !== null)
    return { name: "away", who, until };
  if (!isTime(until) && !/^(?:until|till?)/i.test(end ?? "") && !/^from /i.test(until)) return null;
  // "Off tomorrow" says when it begins.
  return end ? { name: "away", who, until } : { name: "away", who, until, beginsLater: true };
}

export const DESK_FORMS: Form[] = [
  [
    [String.raw`(?<verb>approve|decline) #?(?<id>\d{1,10})(?<more>[:,. ]+\S.*)?`],
    ({ verb, id = "", more }) => ({
      name: "approval",
      id,
      approves: verb?.toLowerCase() === "approve",
      ...(more && { saysMore: true }),
    }),
  ],
  [["(?:show |list )?(?:pending )?approvals"], () => ({ name: "approvals" })],
  [
    [
      `(?:grant|automate|restore) topic ${TOPIC}`,
      `(?:grant|give|restore) autonomy (?:to|for) (?:topic )?${TOPIC}`,
    ],
    ({ topic = "" }) => ({ name: "grant_topic", topic }),
  ],
  [
    [
      `(?:withdraw|decline) topic ${TOPIC}`,
      `(?:withdraw|revoke) autonomy (?:from|for|of) (?:topic )?${TOPIC}`,
    ],
    ({ topic = "" }) => ({ name: "withdraw_topic", topic }),
  ],
  [
    [
      `${SHOW}autonomy(?::? (?:of |for )?(?:topic )?(?<about>.{1,200}))?`,
      String.raw`${SHOW}topic (?<about>#?\d{1,9})`,
    ],
    ({ about }) => ({ name: "autonomy", about }),
  ],
  [["(?:open |sign in to |log in to )?(?:the )?console(?: link)?"], () => ({ name: "console" })],
  [
    [
      "help(?: me)?",
      "how (?:do i use (?:this|you)|does (?:this|snooz|merg|tagg|assign)\\w* work)",
      `${SHOW}(?:the |your |all )?commands`,
      "(?:what|which) commands (?:are there|do you (?:know|have)|can i use)",
    ],
    () => ({ name: "help" }),
  ],
  [[`${SHOW}my queue`], () => ({ name: "queue", only: "mine" })],
  [
    [
      `${SHOW}(?:the |our )?(?:ticket |support )?queue(?: (?:for |tagged |tag )?(?<only>\\S+(?: \\S+)?))?`,
      `${SHOW}(?:the )?(?<only>\\S+) queue`,
      "what(?:'s| is) next|what should i (?:work on|do|pick up)(?: next)?",
    ],
    ({ only }) => ({ name: "queue", only }),
  ],
  [
    [
      `(?:set )?mode:? (?:to )?${MODE} ${EVERYWHERE}`,
      `(?:set |switch |put )?(?:the )?(?:mode ${EVERYWHERE}|all channels):? (?:to |in )?${MODE}`,
    ],
    ({ mode = "" }) => ({ name: "mode", mode: mode.toLowerCase() as Mode, isEverywhere: true }),
  ],
  [
    [`(?:set )?(?:this |the )?(?:channel(?: mode)?|mode):? (?:to )?${MODE}`],
    ({ mode = "" }) => ({ name: "mode", mode: mode.toLowerCase() as Mode }),
  ],
  [
    ["(?<verb>pause|resume|unpause)(?: (?:the bot|answering|all answering|everything))?"],
    ({ verb }) => ({ name: "pause", paused: verb?.toLowerCase() === "pause" }),
  ],

  [
    [
      "team",
      "rota",
      "(?:who(?:'s| is) )?on[ -]?call(?: today| tonight| this week)?",
      "who(?:'s| is) (?:away|here|available|around)(?: today)?",
      "(?:put|set|make) \\S+ on[ -]?call.*",
    ],
    () => ({ name: "team" }),
  ],
  [
    [
      `${I_AM}?${AWAY}${UNTIL}`,
      `(?:mark|set) ${PERSON} (?:as )?${AWAY}${UNTIL}`,
      `${COLLEAGUE} is ${AWAY}${UNTIL}`,
    ],
    away,
  ],
  [
    [
      `${I_AM}?(?:back|available)(?: now| again| online| from \\p{L}+)?`,
      `(?:mark|set) ${PERSON} (?:as )?(?:back|available)`,
      "(?<who>@\\S+(?: \\p{L}+)?) is back",
    ],
    ({ who = "me" }) => ({ name: "back", who }),
  ],
  [
    ["(?!(?:it|this|that|everything)\\b)(?<who>\\p{L}+) is back"],
    ({ who = "" }) => (/^\p{Lu}\p{Ll}/u.test(who) ? { name: "back", who } : null),
  ],

  [
    [
      `(?:(?:set|change) (?:the )?)?(?:account )?owner (?:of |for )(?!ticket|#|this|it\\b)${ACCOUNT}(?: is| to|:) ${PERSON}`,
      `${PERSON} (?:now )?looks after ${ACCOUNT}(?: now)?`,
      `make ${PERSON} (?:the )?(?:account )?owner (?:of|for) (?!ticket|#|this|it\\b)${ACCOUNT}`,
    ],
    ({ account = "", who = "" }) => ({ name: "account_owner", account, who }),
  ],
  [
    [
      `add (?:the )?domain ${DOMAIN} (?:to|for) ${ACCOUNT}`,
      `add ${DOMAIN} as a domain (?:to|for|of) ${ACCOUNT}`,
    ],
    ({ account = "", domain = "" }) => ({ name: "add_domain", account, domain }),
  ],
  [
    [`remove (?:the )?domain ${DOMAIN} from ${ACCOUNT}`],
    ({ account = "", domain = "" }) => ({ name: "remove_domain", account, domain }),
  ],
  [
    [
      `add (?:a |the )?(?:new )?contact:? (?<contact>.{1,200}) (?:to|for) ${ACCOUNT}`,
      `add (?<contact>.{1,200}) as a contact (?:to|for|of|at|on) ${ACCOUNT}`,
    ],
    ({ account = "", contact = "" }) => ({ name: "add_contact", account, contact }),
  ],
  [
    [
      "(?<verb>tag|untag) (?:the )?(?:account|customer) (?<account>.{1,80}?)(?: ?:| as| with) (?<tags>.{1,200})",
      "(?<verb>tag|untag) (?:the )?(?:account|customer) (?<account>.{1,80}) (?<tags>[^\\s,]+)",
    ],
    ({ verb, account = "", tags = "" }) => ({
      name: verb?.toLowerCase() === "tag" ? "tag_account" : "untag_account",
      account,
      tags,
    }),
  ],
  [
    [`link (?:this channel|channel|this|here) (?:to|with) ${ACCOUNT}`],
    ({ account = "" }) => ({ name: "link_channel", account }),
  ],
];
