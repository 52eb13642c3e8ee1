import { useEffect, useState } from "preact/hooks";

const TRIES = 4;
const RETRY_MS = 1000;

/** The server's own reason. Anything else that is thrown means that it could not be reached. */
export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function randomHex(): string {
  return [...crypto.getRandomValues(new Uint8Array(32))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function reasonFor(error: unknown): string {
  return error instanceof Refused ? error.message : "The server cannot be reached.";
}

export async function request(path: string, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(path, options);
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) throw new Refused(response.status, await response.text());
  return response;
}

/** It is sent again when no answer comes, which is safe: what must not be done twice carries a key. */
export async function post<Answer>(
  path: string,
  body: object,
  headers: Record<string, string> = {},
): Promise<Answer> {
  const options = {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...headers },
  };
  for (let tries = 1; ; tries++) {
    try {
      return await (await request(path, options)).json();
    } catch (error) {
      if (error instanceof Refused || tries === TRIES) throw error;
      await pause(RETRY_MS * tries);
    }
  }
}

export interface Loaded<Value> {
  value: Value | undefined;
  problem: string | undefined;
  reload(): void;
}

/** Loads `path`, and again every `everyMs` if that is given. */
export function useLoaded<Value>(path: string, everyMs?: number): Loaded<Value> {
  const [state, setState] = useState<{ path?: string; value?: Value; problem?: string }>({});
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((count) => count + 1);
  useEffect(() => {
    const leaving = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    void request(path, { signal: leaving.signal })
      .then(async (response) => setState({ path, value: await response.json() }))
      .catch(
        (error) =>
          leaving.signal.aborted ||
          setState((last) => ({ ...(last.path === path && last), path, problem: reasonFor(error) })),
      )
      .then(() => {
        if (everyMs && !leaving.signal.aborted) timer = setTimeout(reload, everyMs);
      });
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [path, everyMs, round]);
  const { value, problem } = state.path === path ? state : {};
  return { value, problem, reload };
}
