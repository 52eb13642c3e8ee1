import { randomBytes, randomUUID } from "node:crypto";
import { SignJWT } from "jose";
import { expect } from "vitest";
import { slackWorld } from "./world.ts";

const SECRET = "the site's secret, of a fair length";

export const newGuest = () => `guest.${randomBytes(32).toString("hex")}`;

export function siteToken(claims, { secret = SECRET, expires = "1h" } = {}) {
  const token = new SignJWT(claims).setProtectedHeader({ alg: "HS256" });
  return (expires ? token.setExpirationTime(expires) : token).sign(Buffer.from(secret));
}

/** A visitor's side of the web chat, as the page speaks it. */
export function visitor(url, credential, more = {}) {
  const headers = { authorization: `Bearer ${credential}`, "content-type": "application/json", ...more };
  const open = (query = "") => fetch(`${url}/chat/api/events${query}`, { headers });
  async function* events(query = "") {
    let unread = "";
    for await (const chunk of (await open(query)).body.pipeThrough(new TextDecoderStream())) {
      const whole = (unread + chunk).split("\n\n");
      unread = whole.pop();
      yield* whole.map((event) => JSON.parse(event.slice("data: ".length)));
    }
  }
  return {
    open,
    events,
    send: (content, id = randomUUID()) =>
      fetch(`${url}/chat/api/messages`, {
        method: "POST",
        headers,
        body: JSON.stringify({ id, ...content }),
      }),
    seen: (receipt) =>
      fetch(`${url}/chat/api/seen`, { method: "POST", headers, body: JSON.stringify(receipt) }),
    /** What the conversation consists of, as the page is told it. */
    async state() {
      for await (const event of events("?have=")) if (event.ids) return event;
    },
    async entries() {
      for await (const entries of events()) return entries;
    },
  };
}

export function webWorld({ env = {}, ...options } = {}) {
  return slackWorld({
    ...options,
    env: { WEB_CHAT_ORIGINS: "https://www.example.com", WEB_CHAT_SECRET: SECRET, ...env },
  });
}

/** Has a visitor ask for a person, and returns their ticket. */
export async function escalate(world, chat, text = "I want to talk to a person") {
  expect((await chat.send({ text })).status).toBe(202);
  await world.settled();
  return (await world.newTickets()).at(-1);
}
