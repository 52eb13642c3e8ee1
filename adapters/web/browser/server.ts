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
