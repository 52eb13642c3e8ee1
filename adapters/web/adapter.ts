import type { Adapter, Streaming } from "../../src/domain/adapter.ts";
import { conversationKey } from "../../src/domain/message.ts";
import { address } from "../../src/domain/people.ts";
import { CONSOLE_TRIAGE, VISITOR_NAME, WEB } from "../../src/domain/web.ts";
import { FETCHED } from "../common/placeless.ts";
import { vouchedFor } from "./visitors.ts";

/** The page reads a stream's words from where they are stored, as it does a reply. */
const FETCHED_STREAMS: Streaming = {
  showsIn: ({ kind }) => (kind === "direct" ? "words" : null),
  start: async (_place, _text, marker) => ({ outcome: "sent", postId: marker, extend: async () => {} }),
  finish: (to, _stream, page, attempt) => FETCHED.send(to, page, attempt),
};

/** Each visitor has one private conversation. The only channel is the console, which only staff can open. */
export function createWebAdapter(
  nameOf: (customerId: number) => Promise<string | undefined>,
  publicUrl: string | undefined,
): Adapter {
  return {
    ...FETCHED,
    platform: WEB,
    streaming: FETCHED_STREAMS,
    linkTo: (place) => (publicUrl ? `${publicUrl}/console#conversations/${conversationKey(place)}` : null),
    readers: async (channel) =>
      address(WEB, channel) === CONSOLE_TRIAGE ? { members: [], shared: false } : null,
    async profile(visitor) {
      const vouched = vouchedFor(visitor);
      const name =
        (vouched?.customerId && (await nameOf(vouched.customerId))) ||
        (vouched?.role === "staff" ? "Demo staff" : VISITOR_NAME);
      return { name, standing: "outsider", organisation: null, isBot: false, ...(vouched && { vouched }) };
    },
  };
}
