import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listen, respond } from "../../support/servers.ts";
import { emptyDesk, fillDesk } from "../story.ts";
import { readCommandOutputs, readTools } from "./commands.ts";
import { readHttp } from "./http.ts";
import { fieldNames, tidy } from "./names.js";

function migrationNames(root) {
  return readdirSync(join(root, "migrations")).map((file) => {
    const hash = createHash("sha256").update(readFileSync(join(root, "migrations", file)));
    return `migration ${file} ${hash.digest("hex").slice(0, 16)}`;
  });
}

async function reportingNames(world) {
  const columns = await world.rows(
    "select table_name, column_name from information_schema.columns where table_schema = 'reporting'",
  );
  return columns.map(({ table_name, column_name }) => `view reporting.${table_name}.${column_name}`);
}

async function webhookReceiver() {
  const names = [];
  const { url } = await listen(({ headers }, body, response) => {
    const event = JSON.parse(body);
    const ours = Object.keys(headers).filter((header) => header.startsWith("webhook-"));
    names.push(...fieldNames(`webhook ${event.type} `, event), ...ours.map((one) => `webhook header ${one}`));
    respond(response, 200, {});
  });
  return { url, names };
}

/** What the story lacks for every list to have an item, and every webhook an event. */
async function causeTheRest(world, cards) {
  await world.press("UMEMBER", cards.resolved, "Reopen");
  await world.press("ULEAD", cards.claimed, "Hand back");
  await world.mention("UMEMBER", "COPEN", "Do you ship to Iceland?");
  await world.dm("ULEAD", "how many tickets by priority?");
  world.slack.channels.CGONE = { members: ["USTAFF"], refuses: "is_archived" };
  await world.mention("USTAFF", "CGONE", "what can you do?");
  await world.fire("response_breach");
}

/** A bare greeting waits for the request behind it. Nothing settles after this. */
async function leaveMessageWaiting(world) {
  await world.deliver(world.slack.event("UCUSTOMER", "hi"));
}

/**
 * Every name that a program can depend on in the built checkout at `root`, found by running it.
 * `failures` are the commands and requests that gave nothing to read.
 */
export async function readInterface(root) {
  const receiver = await webhookReceiver();
  const desk = await emptyDesk(root, {
    env: { WEB_CHAT_ORIGINS: "https://www.example.com" },
    policy: {
      bursts: { wait: "1h" },
      webhooks: { all: { url: receiver.url, secret: "sixteen characters" } },
    },
  });
  const { world, checkout } = desk;
  const { token, cards } = await fillDesk(desk);
  await causeTheRest(world, cards);

  const names = [...(await checkout.declared()), ...migrationNames(root), ...(await reportingNames(world))];
  const failures = [];
  /** One that fails must not hide what else has gone. */
  async function note(what, read) {
    try {
      names.push(...(await read()));
    } catch (error) {
      failures.push(`${what}: ${error.message}`);
    }
  }
  await readTools(checkout, note);
  await world.settled();
  await leaveMessageWaiting(world);
  await readCommandOutputs(checkout, note);
  await readHttp(desk, { token, buttons: names.filter((name) => name.startsWith("button ")) }, note);
  return { names: tidy([...names, ...receiver.names]), failures };
}
