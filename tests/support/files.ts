import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { signIn, signInLink } from "../../src/people/sign-ins.ts";

/** One pixel. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** The file routes under `api`, as someone who sends these headers. */
export function filesAt(api, headers = {}) {
  const post = (name, body, { key = "", type = "application/octet-stream" } = {}) =>
    fetch(`${api}/files?${new URLSearchParams({ name, key })}`, {
      method: "POST",
      headers: { ...headers, "content-type": type },
      body,
      duplex: "half",
    });
  const get = (id) => fetch(`${api}/files/${id}`, { headers });
  return {
    headers,
    post,
    get,
    statusOf: async (id) => (await get(id)).status,
    remove: (id) => fetch(`${api}/files/${id}`, { method: "DELETE", headers }),
    /** Returns its id. */
    async upload(name, body, options?) {
      const response = await post(name, body, options);
      expect(response.status).toBe(201);
      return (await response.json()).id;
    },
  };
}

export function chatFiles(world, credential) {
  return filesAt(`${world.serviceUrl}/chat/api`, { authorization: `Bearer ${credential}` });
}

/** Someone who is signed in to the console. */
export async function consoleFiles(world, name, role = "staff") {
  const person = { id: `terminal:${role}-${name}`, name, role, customerId: null };
  const [, secret] = (await signInLink(world.db, "", person)).split("sign-in=");
  const headers = { cookie: `deskhand_session=${await signIn(world.db, secret)}` };
  const api = `${world.serviceUrl}/console/api`;
  const read = async (path) => (await fetch(`${api}/${path}`, { headers })).json();
  return {
    ...filesAt(api, headers),
    timeline: async (id) => (await read(`inbox/tickets/${id}/timeline`)).entries,
    /** Does one thing to these tickets, waits for all that follows, and returns a result for each. */
    async act(ids, action) {
      const tickets = await Promise.all(
        ids.map(async (id) => ({ id, version: (await read(`inbox/tickets/${id}`)).version })),
      );
      const response = await fetch(`${api}/inbox/actions`, {
        method: "POST",
        headers: { ...headers, "content-type": "application/json" },
        body: JSON.stringify({ key: randomUUID(), tickets, action, isConfirmed: true }),
      });
      expect(response.status).toBe(200);
      await world.settled();
      return response.json();
    },
  };
}
