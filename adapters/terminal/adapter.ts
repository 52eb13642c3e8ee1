import { randomUUID } from "node:crypto";
import { type Adapter, TERMINAL } from "../../src/domain/adapter.ts";
import type { Content, IncomingMessage } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { FETCHED } from "../common/placeless.ts";
import { type Persona, personaOf, userOf } from "./persona.ts";

export function terminalMessage(persona: Persona, thread: string, content: Content): IncomingMessage {
  const user = userOf(persona, thread);
  return {
    key: address(TERMINAL, randomUUID()),
    sender: address(TERMINAL, user),
    place: { platform: TERMINAL, channel: `${user}/${thread}`, kind: "direct", thread: null },
    content,
    sentAt: new Date(),
    addressee: "bot",
    startsThread: false,
  };
}

/** One person, in private. */
export const terminalAdapter: Adapter = {
  ...FETCHED,
  platform: TERMINAL,
  async profile(user) {
    const vouched = personaOf(user);
    return {
      name: `Terminal ${vouched.role}`,
      standing: "member",
      organisation: null,
      isBot: false,
      vouched,
    };
  },
};
