import { setTimeout as sleep } from "node:timers/promises";
import { TEMPLATES } from "../../src/domain/wording.ts";
import { addCustomers, FIRST_CUSTOMER } from "../support/crowd.ts";
import { BOT, deliver, shown } from "../support/fake-slack.ts";
import { shownInTeams } from "../support/fake-teams.ts";
import { shuffled } from "../support/shuffled.ts";

const FIRST_TICKET = 500_000;
const QUESTIONS = {
  "how do I download an invoice?": "Download your invoices",
  "what is your refund policy?": "Refund policy",
  "how do I schedule a report?": "Schedule",
  "how do I set up single sign-on?": "Single sign-on",
};

/** Ten messages. Each has signs by which its reply is known, whether a model wrote it or not. */
function script(index, random, isPoisoned) {
  const lookUps = [0, 1, 2, 3, 4]
    .map((n) => FIRST_TICKET + 10 * index + n)
    .map((id) => ({ text: `what is the status of ticket ${id}`, signs: [`${id}`] }));
  const questions = Object.entries(QUESTIONS).map(([text, title]) => ({
    text,
    signs: [text, `Source: ${title}`],
  }));
  const dispute = isPoisoned
    ? { text: "I was charged twice for the poison, please refund me", signs: [TEMPLATES.set_aside] }
    : {
        text: "I was charged twice this month, please refund me",
        signs: ["charged twice", "opened ticket"],
        opensTicket: true,
      };
  return shuffled([...lookUps, ...questions, dispute], random);
}

function inSlack({ slack }, index) {
  const user = `UC${index}`;
  const channel = index % 4 === 0 ? `CC${index}` : `D${user}`;
  slack.users[user] = { real_name: user, is_restricted: true };
  if (channel.startsWith("C")) slack.channels[channel] = { members: [BOT, user] };
  let thread_ts: string | undefined;
  return {
    platform: "slack",
    addresses: [user, channel].filter((id) => !id.startsWith("D")).map((id) => `slack:${id}`),
    compose(text) {
      if (channel.startsWith("D")) return slack.event(user, text);
      const payload = slack.event(user, `<@${BOT}> ${text}`, { channel, thread_ts });
      thread_ts ??= payload.event.ts;
      return payload;
    },
    deliver,
    posts: () =>
      slack.postsIn(channel).map((post) => ({ ...post, versions: post.versions, text: shown(post) })),
  };
}

function inTeams({ teams }, index) {
  const user = `00000000-0000-4000-9000-${String(index).padStart(12, "0")}`;
  teams.users[user] = { name: `Customer ${index}`, userRole: "guest" };
  return {
    platform: "teams",
    addresses: [`teams:${user}`],
    compose: (text) => teams.message(user, text),
    deliver: teams.deliver,
    posts: () => teams.postsIn(`a:${user}`).map((post) => ({ ...post, text: shownInTeams(post) })),
  };
}

/** Each thread has a customer of its own. Half are in Teams, if the world has it; the rest are Slack chats and threads. */
export async function makeThreads(world, poisoned, random) {
  const threads = poisoned.map((isPoisoned, index) => ({
    ...(world.teams && index % 2 === 1 ? inTeams : inSlack)(world, index),
    customerId: FIRST_CUSTOMER + index,
    messages: script(index, random, isPoisoned),
  }));
  await addCustomers(
    world,
    threads.map(({ addresses }) => addresses[0]),
  );
  for (const {
    addresses: [, channel],
    customerId,
  } of threads)
    if (channel) await world.link(channel, customerId);
  await world.rows(
    `insert into tickets (id, customer_id, issue, status)
     select $1 + n, $2 + n / 10, 'An old problem', 'resolved' from generate_series(0, $3::int - 1) n`,
    [FIRST_TICKET, FIRST_CUSTOMER, 10 * threads.length],
  );
  await world.rows(`
    create function refuse_poison() returns trigger language plpgsql as $$ begin raise exception 'poison'; end $$;
    create trigger poison before insert on tickets for each row when (new.issue like '%poison%') execute function refuse_poison()`);
  return threads;
}

/** Writes without waiting for answers. A message is offered until it is acknowledged, and one in ten comes again later. */
export async function play(thread, fleet, random) {
  const offer = async (payload) => {
    const [web] = fleet.alive("web");
    return (
      web &&
      thread.deliver(web.url, payload).then(
        ({ ok }) => ok,
        () => false,
      )
    );
  };
  const copies = [];
  for (const message of thread.messages) {
    await sleep(random(1500));
    const payload = thread.compose(message.text);
    while (!(await offer(payload))) await sleep(200);
    message.acceptedAt = Date.now();
    if (random(10) === 0) copies.push(sleep(random(3000)).then(() => offer(payload)));
  }
  await Promise.all(copies);
}
