import { CloudOff, KeyRound } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { post, Refused, reasonFor } from "../server.ts";
import { Empty } from "../ui/blocks.tsx";
import { API, load, speakFor } from "./api.ts";
import { useEvents } from "./events.ts";
import { type Me, MeContext } from "./me.ts";

const SIGN_IN = "#sign-in=";
const RETRY_MS = 3000;

type State = { me: Me } | { refusal: string } | { isUnreachable: true } | null;

/** A link's secret is taken out of the address first, so that it stays in no history. */
async function enter(): Promise<State> {
  const secret = location.hash.startsWith(SIGN_IN) && location.hash.slice(SIGN_IN.length);
  try {
    if (secret) {
      history.replaceState(null, "", location.pathname);
      await post(`${API}sign-in`, { secret });
    }
    speakFor(null);
    const me = await load<Me>("me");
    speakFor(me.id);
    return { me };
  } catch (error) {
    return error instanceof Refused ? { refusal: reasonFor(error) } : { isUnreachable: true };
  }
}

/** Draws its children only for someone who is signed in. */
export function Session({ children }: { children: ComponentChildren }): VNode | null {
  const [state, setState] = useState<State>(null);
  const isIn = state !== null && "me" in state;
  useEffect(() => {
    void enter().then(setState);
  }, []);
  // A new link may be opened in this tab, or in another.
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    addEventListener("hashchange", () => location.hash.startsWith(SIGN_IN) && location.reload(), { signal });
    if (!isIn)
      addEventListener("focus", () => enter().then((next) => next && "me" in next && setState(next)), {
        signal,
      });
    return () => leaving.abort();
  }, [isIn]);
  useEvents(({ type }) => isIn && type === "signed_out" && setState({ refusal: "Your session has ended." }));
  useEffect(() => {
    if (!state || !("isUnreachable" in state)) return;
    const timer = setTimeout(() => void enter().then(setState), RETRY_MS);
    return () => clearTimeout(timer);
  }, [state]);

  if (!state) return null;
  if ("me" in state) return <MeContext.Provider value={state.me}>{children}</MeContext.Provider>;
  if ("isUnreachable" in state)
    return (
      <Empty icon={CloudOff} title="The server cannot be reached">
        This page keeps trying.
      </Empty>
    );
  return (
    <Empty icon={KeyRound} title={state.refusal}>
      To sign in, say “console” to the bot, or run <code>deskhand console</code>, and open the link that you
      get. Drafts are kept unless you signed out.
    </Empty>
  );
}
