import { ticketWorld } from "../desk/tickets.ts";
import { BOT, buttonsOf, shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";

export const DOWN = [
  "Hey, looks like your service is offline",
  "Everything is down for us, we get a 502 on every page",
  "Your site is down, nobody here can reach it",
  "The whole app is unavailable right now",
  "We can't reach the service at all, is it down?",
  "Total outage on our side, nothing loads",
];

export const withButton = (posts, label) =>
  posts.findLast((post) => buttonsOf(post).some(({ text }) => text.text === label));

/** Gives account `n` the Slack channel `Cn`, with `Un` in it. Its id is 100 + n. */
export async function addAccount(world, n, { tier = "pro", hasChannel = true } = {}) {
  const [id, user, channel] = [100 + n, `U${n}`, `C${n}`];
  await world.rows(
    "insert into customers (id, name, company, tier) overriding system value values ($1, $2, $3, $4)",
    [id, `Owner${n} Person`, `Firm${n} Ltd`, tier],
  );
  world.slack.users[user] = { real_name: `Asker${n} Person`, team_id: `T${n}` };
  world.slack.channels[channel] = { members: [BOT, "USTAFF", user], is_ext_shared: true };
  if (hasChannel) await world.rows("insert into links values ($1, $2)", [`slack:${channel}`, id]);
  return id;
}

/** Waits for the comparing of reports and for a broadcast's last step too. */
export function allSettled(world) {
  return until(async () => {
    const busy = await world.rows(
      `select from inbox where status = 'pending' union all select from outbox where status = 'pending'
       union all select from broadcast_steps where not is_done
       union all select from timers where kind in ('unanswered', 'incident_report') and due_at <= now()`,
    );
    return busy.length === 0;
  });
}

export async function incidentWorld({ accounts = 6, policy = {}, ...options } = {}) {
  const world = await ticketWorld({ ...options, policy: { incidents: {}, ...policy } });
  const { slack } = world;
  for (let n = 1; n <= accounts; n++) await addAccount(world, n);
  const since = async (act) => {
    const before = slack.posts.length;
    await act();
    await allSettled(world);
    return slack.posts.slice(before);
  };
  const lead = async (text) => (await since(() => world.dm("ULEAD", text))).at(-1);
  return Object.assign(world, {
    /** A customer writes in their own channel. Returns the posts that follow. */
    report: (n, text, fields?) => since(() => world.dm(`U${n}`, text, { channel: `C${n}`, ...fields })),
    /** Returns the answer. */
    lead,
    /** Returns what the presser is told. */
    async click(user, post, label) {
      const posts = await since(() => world.press(user, post, label));
      return shown(posts.find(({ channel }) => channel === post.channel || channel === `D${user}`));
    },
    async confirm(command, label = "Send") {
      return this.click("ULEAD", await lead(command), label);
    },
    seenBy: (n) => slack.postsIn(`C${n}`).map(shown),
    proposals: () => world.cards().filter((card) => shown(card).includes("looks like one problem")),
    ticketOf: async (n) =>
      (await world.rows("select * from tickets where customer_id = $1 order by id desc", [100 + n]))[0],
    linked: async (incidentId = 1) =>
      (
        await world.rows(
          `select customer_id - 100 as n from incident_tickets join tickets on id = ticket_id
           where incident_id = $1 order by 1`,
          [incidentId],
        )
      ).map(({ n }) => n),
  });
}

/** Incident 1, with the tickets of accounts 1 to 3. */
export async function openIncidentWorld(options = {}) {
  const world = await incidentWorld(options);
  for (const n of [1, 2, 3]) await world.report(n, DOWN[n - 1]);
  await world.click("ULEAD", world.proposals()[0], "Open incident");
  return world;
}
