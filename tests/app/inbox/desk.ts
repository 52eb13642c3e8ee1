import { randomUUID } from "node:crypto";
import { signIn, signInLink } from "../../../src/people/sign-ins.ts";

/** The inbox as one member of staff has it. `who` is a name, as for `deskhand console`, or a person. */
export async function inboxOf(world, who, role = "lead") {
  const me = typeof who === "string" ? { id: `terminal:${role}-${who}`, name: who, role, customerId: null } : who;
  const session = await signIn(world.db, (await signInLink(world.db, "", me)).split("=")[1]);
  const headers = { cookie: `deskhand_session=${session}`, "content-type": "application/json" };
  const call = (path, body?) =>
    fetch(`${world.serviceUrl}/console/api/${path}`, {
      headers,
      ...(body && { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) }),
    });
  async function json(path, body?) {
    const response = await call(path, body);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  const ticket = (id) => json(`inbox/tickets/${id}`);
  return {
    me,
    call,
    json,
    ticket,
    /** A number stands for that ticket as it is now. */
    async act(tickets, action, more = {}) {
      const seen = await Promise.all([tickets].flat().map((one) => (typeof one === "number" ? ticket(one) : one)));
      const body = { key: randomUUID(), tickets: seen.map(({ id, version }) => ({ id, version })), action, ...more };
      const results = await json("inbox/actions", body);
      await world.settled();
      return Array.isArray(tickets) ? results : results[0];
    },
    /** All of its pages. */
    async timeline(id) {
      const entries = [];
      for (let before = ""; before !== null; ) {
        const page = await json(`inbox/tickets/${id}/timeline?before=${before}`);
        entries.unshift(...page.entries);
        before = page.earlier;
      }
      return entries;
    },
    async story(id) {
      return (await this.timeline(id)).map(asLine);
    },
  };
}

const markupText = (markup) => (typeof markup === "string" ? markup : markup.children.map(markupText).join(""));

export function asLine({ kind, author, body, text }) {
  if (kind === "event") return text;
  const words = body.map((part) => (part.markup ? markupText(part.markup) : (part.text ?? part.label ?? part.title)));
  return `${kind}${author ? ` by ${author}` : ""}: ${words.join("\n")}`;
}

export async function lastTicket(world) {
  return (await world.newTickets()).at(-1).id;
}
