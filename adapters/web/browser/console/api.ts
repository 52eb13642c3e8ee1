import { useEffect, useRef, useState } from "preact/hooks";
import type { Topic } from "../../../../src/domain/changes.ts";
import { pause, post, Refused, randomHex, reasonFor, request } from "../server.ts";
import { announce, useEvents } from "./events.ts";

export const API = "/console/api/";

/** On a busy desk, a view is loaded no more often than this. */
const RELOAD_GAP_MS = 500;
const RETRY_MS = 5000;

export const personHeaders: Record<string, string> = {};

/** Tabs share a cookie. With this, a tab whose person has been replaced is refused, and does not act as the new one. */
export function speakFor(personId: string | null): void {
  if (personId === null) delete personHeaders["x-deskhand-person"];
  else personHeaders["x-deskhand-person"] = encodeURIComponent(personId);
}

function noteSignOut(error: unknown): never {
  if (error instanceof Refused && error.status === 401) announce({ type: "signed_out" });
  throw error;
}

export async function load<Value>(path: string, signal?: AbortSignal): Promise<Value> {
  return (await request(API + path, { signal, headers: personHeaders }).catch(noteSignOut)).json();
}

export function send<Answer>(path: string, body: object): Promise<Answer> {
  return post<Answer>(API + path, body, personHeaders).catch(noteSignOut);
}

export interface Live<Value> {
  value: Value | undefined;
  problem: string | undefined;
  reload(): void;
}

/** By topic: the ids whose changes matter, or true for all. */
export type Concerns = Partial<Record<Topic, true | (string | number)[]>>;

function isConcerned(wanted: Concerns[Topic], changed: string[] | null): boolean {
  if (wanted === undefined) return false;
  return wanted === true || changed === null || wanted.some((id) => changed.includes(String(id)));
}

/** Loads `path`, and again whenever the server says that something of `concerns` has changed. A hidden tab waits until it is shown. */
export function useLive<Value>(
  path: string,
  concerns: Concerns | ((value: Value | undefined) => Concerns) = {},
  { whileHidden = false } = {},
): Live<Value> {
  const [state, setState] = useState<{ path?: string; value?: Value; problem?: string }>({});
  const reloader = useRef(() => {});
  useEffect(() => {
    const leaving = new AbortController();
    let isStale = false;
    let isLoading = false;
    let retry: ReturnType<typeof setTimeout> | undefined;
    async function refresh(): Promise<void> {
      isStale = true;
      if (isLoading) return;
      isLoading = true;
      while (isStale && !leaving.signal.aborted) {
        isStale = false;
        clearTimeout(retry);
        try {
          setState({ path, value: await load<Value>(path, leaving.signal) });
        } catch (error) {
          if (leaving.signal.aborted) return;
          const isFinal = error instanceof Refused && error.status !== 429;
          setState((last) => ({
            ...(last.path === path && !isFinal && last),
            path,
            problem: reasonFor(error),
          }));
          if (!isFinal) retry = setTimeout(reloader.current, RETRY_MS);
        }
        if (isStale) await pause(RELOAD_GAP_MS);
      }
      isLoading = false;
    }
    reloader.current = () => void refresh();
    reloader.current();
    return () => leaving.abort();
  }, [path]);
  const { value, problem } = state.path === path ? state : {};
  useEvents((event) => {
    const wanted = typeof concerns === "function" ? concerns(value) : concerns;
    const isStale = event.type === "changed" && isConcerned(wanted[event.topic], event.ids);
    if (!isStale && event.type !== "ready") return;
    if (document.hidden && !whileHidden)
      document.addEventListener("visibilitychange", reloader.current, { once: true });
    else reloader.current();
  });
  return { value, problem, reload: () => reloader.current() };
}

export interface Command<Answer = { text: string }> {
  /** Resolves to whether it was done. A second call while the first is under way does nothing. */
  run(body: object): Promise<boolean>;
  /** The same, but resolves to the server's answer, or to null if it was not done. */
  ask(body: object): Promise<Answer | null>;
  isBusy: boolean;
  /** What the server said: one of the two. */
  done: string | undefined;
  problem: string | undefined;
}

/** Posts to a route that as a rule answers with `{ text }`. Each control has its own, so that a refusal shows beside it. */
export function useCommand<Answer extends object = { text: string }>(
  path: string,
  afterwards?: () => void,
): Command<Answer> {
  const [{ isBusy = false, done, problem }, setState] = useState<Partial<Omit<Command, "run" | "ask">>>({});
  const isRunning = useRef(false);
  // A request whose answer was lost may have been carried out, so the same one goes again under the same key.
  const unanswered = useRef<{ body: string; key: string } | null>(null);
  async function ask(body: object): Promise<Answer | null> {
    if (isRunning.current) return null;
    isRunning.current = true;
    setState({ isBusy: true });
    const asText = JSON.stringify(body);
    const key = unanswered.current?.body === asText ? unanswered.current.key : randomHex();
    unanswered.current = null;
    try {
      const answer = await send<Answer & { text?: string }>(path, { key, ...body });
      setState({ done: answer.text });
      return answer;
    } catch (error) {
      if (!(error instanceof Refused)) unanswered.current = { body: asText, key };
      setState({ problem: reasonFor(error) });
      return null;
    } finally {
      isRunning.current = false;
      afterwards?.();
    }
  }
  return { run: async (body) => (await ask(body)) !== null, ask, isBusy, done, problem };
}
