import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { ANSWERING_MS } from "../../../console-events.ts";
import { send } from "../api.ts";
import { useEvents } from "../events.ts";
import { useMe } from "../me.ts";

interface Answering {
  ticketId: number;
  personId: string;
  name: string;
}

export const AnsweringContext = createContext<Answering[]>([]);

/** The colleagues who are writing now, on any ticket. It is the value of `AnsweringContext`. */
export function useAllAnswering(): Answering[] {
  const me = useMe();
  const [all, setAll] = useState<Answering[]>([]);
  useEvents((event) => {
    if (event.type !== "answering" || event.person.id === me.id) return;
    const heard = { ticketId: event.ticketId, personId: event.person.id, name: event.person.name };
    const isOther = (one: Answering): boolean =>
      one.ticketId !== heard.ticketId || one.personId !== heard.personId;
    setAll((before) => [...before.filter(isOther), ...(event.isAnswering ? [heard] : [])]);
    setTimeout(() => setAll((before) => before.filter((one) => one !== heard)), ANSWERING_MS);
  });
  return all;
}

/** The names of the colleagues who are writing a reply on this ticket. */
export function useAnswering(ticketId: number): string[] {
  return useContext(AnsweringContext).flatMap((one) => (one.ticketId === ticketId ? one.name : []));
}

/** Returns what to call as the reply changes, so that colleagues see that it is being written. */
export function useTellAnswering(ticketId: number): (isAnswering: boolean) => void {
  const toldAt = useRef(0);
  function tell(isAnswering: boolean): void {
    const isNews = isAnswering ? Date.now() - toldAt.current > ANSWERING_MS / 3 : toldAt.current > 0;
    if (!isNews) return;
    toldAt.current = isAnswering ? Date.now() : 0;
    // It lapses by itself, so a failure leaves nothing to put right.
    send("answering", { ticketId, isAnswering }).catch(() => {});
  }
  useEffect(() => () => tell(false), [ticketId]);
  return tell;
}
