import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ActionRequest, ActionResult, InboxAction } from "../../../inbox-types.ts";
import { randomHex, reasonFor } from "../../server.ts";
import { useQuestion } from "../../ui/question.tsx";
import { send } from "../api.ts";
import { useDrafts } from "./drafts.ts";
import { allSent, useOutgoing } from "./outgoing.ts";

/** A ticket as it was when it was looked at. */
export type Seen = ActionRequest["tickets"][number];

/** After these, a reply that is still in the box would not go where it was meant to. */
const ENDINGS: InboxAction["name"][] = ["resolve", "dismiss", "merge", "hand_back"];

/** Both are asked in a dialog, so that a second click cannot overrule the refusal. */
const QUESTIONS = {
  changed: { title: "This has changed since you saw it", yes: "Do it anyway" },
  unconfirmed: { title: "A colleague is working on this", yes: "Go ahead" },
};

/** For a result among those of several tickets. */
export function withNumber({ id, text }: ActionResult): string {
  return text.includes(`#${id}`) ? text : `#${id}: ${text}`;
}

async function post(request: Omit<ActionRequest, "key">): Promise<ActionResult[]> {
  try {
    return await send<ActionResult[]>("inbox/actions", { ...request, key: randomHex() });
  } catch (error) {
    return request.tickets.map((ticket) => ({ ...ticket, status: "refused", text: reasonFor(error) }));
  }
}

export interface Actions {
  /** Null when nothing was tried: another action is under way, or the person chose not to. */
  act(tickets: Seen[], action: InboxAction): Promise<ActionResult[] | null>;
  isBusy: boolean;
  /** To be drawn: what the person is being asked. */
  question: VNode | null;
}

export function useActions(): Actions {
  const { ask, dialog } = useQuestion();
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const [isBusy, setBusy] = useState(false);
  const isActing = useRef(false);

  async function mayLeaveReplies(tickets: Seen[]): Promise<boolean> {
    await allSent();
    const unsent = tickets.filter(({ id }) => drafts.of(id, "reply").text || outgoing.of(id).length > 0);
    const lines = unsent.map(({ id }) => `What you wrote on ticket #${id} has not been sent.`);
    return unsent.length === 0 || ask({ title: "Go on without sending it?", lines, yes: "Go on" });
  }

  /** Asks about the results that have this status, and tries those tickets again if the answer is yes. */
  async function insist(
    results: ActionResult[],
    status: keyof typeof QUESTIONS,
    request: Omit<ActionRequest, "key" | "tickets">,
  ): Promise<ActionResult[]> {
    const held = results.filter((result) => result.status === status);
    if (held.length === 0) return results;
    const done = results.filter((result) => result.status === "done").length;
    const lines = results.length === 1 ? held.map(({ text }) => text) : held.map(withNumber);
    if (done > 0) lines.push(`It has been done for the other ${done}, whatever you choose.`);
    if (!(await ask({ ...QUESTIONS[status], lines }))) return results;
    const again = await post({ ...request, tickets: held.map(({ id, version }) => ({ id, version })) });
    return [...results.filter((result) => !held.includes(result)), ...again];
  }

  async function carryOut(tickets: Seen[], action: InboxAction): Promise<ActionResult[] | null> {
    if (ENDINGS.includes(action.name) && !(await mayLeaveReplies(tickets))) return null;
    const first = await post({ tickets, action });
    const current = await insist(first, "changed", { action });
    const confirmed = await insist(current, "unconfirmed", { action, isConfirmed: true });
    const results = confirmed.filter(({ status }) => status !== "unconfirmed");
    return results.length > 0 ? results : null;
  }

  async function act(tickets: Seen[], action: InboxAction): Promise<ActionResult[] | null> {
    if (isActing.current) return null;
    isActing.current = true;
    setBusy(true);
    const results = await carryOut(tickets, action);
    isActing.current = false;
    setBusy(false);
    return results;
  }
  return { act, isBusy, question: dialog };
}
