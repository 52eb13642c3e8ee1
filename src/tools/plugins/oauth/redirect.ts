import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { SetupError } from "../../../domain/errors.ts";
import { errorText } from "../../../domain/text.ts";

export interface Terminal {
  input: NodeJS.ReadableStream;
  tell(text: string): void;
}

/** The browser's way back from the authorisation server: to a port on this machine, or pasted by hand. */
export interface Redirect {
  uri: string;
  /** The parameters of the first answer that carries this login's `state`. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** With no `fixedUri`, any free port is used. */
export async function awaitRedirect(
  fixedUri: string | undefined,
  state: string,
  { input, tell }: Terminal,
): Promise<Redirect> {
  const uri = new URL(fixedUri ?? "http://127.0.0.1:0/callback");
  let resolve: (parameters: URLSearchParams) => void = () => {};
  const answer = new Promise<URLSearchParams>((given) => {
    resolve = given;
  });

  function accept(address: string): boolean {
    const parameters = URL.canParse(address, uri.href) ? new URL(address, uri).searchParams : null;
    if (parameters?.get("state") !== state) return false;
    resolve(parameters);
    return true;
  }

  const server = createServer((request, response) => {
    const isOurs = accept(request.url ?? "");
    response
      .writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" })
      .end(
        isOurs ? "You can close this page. The terminal shows the result." : "That is not from this login.",
      );
  });
  server.listen(Number(uri.port || 80), uri.hostname.replace(/^\[|\]$/g, ""));
  await once(server, "listening").catch((error) => {
    throw new SetupError(
      `Cannot listen at ${uri.host}: ${errorText(error)}. Free that port, or change oauth.redirect_uri.`,
    );
  });
  const listening = server.address();
  if (listening && typeof listening === "object") uri.port = String(listening.port);

  const lines = createInterface({ input }).on("line", (line) => {
    if (line.trim() && !accept(line.trim()))
      tell("That is not from this login. Paste the whole address that the browser ended at.");
  });
  return {
    uri: fixedUri ?? uri.href,
    answer,
    close() {
      lines.close();
      server.close();
    },
  };
}
