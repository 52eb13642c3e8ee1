import compression from "compression";
import express, { type Request, type RequestHandler, Router } from "express";
import type { DemoSetUp } from "../../adapters/web/page-types.ts";
import { packagePath } from "../infra/package-path.ts";
import { ownPagesOnly, pageHeaders } from "./browser-rules.ts";

/** A browser that has the script can then show the button, and say what is wrong, while the service is down. */
const SCRIPT_HEADERS = { "cache-control": "public, max-age=300, stale-while-revalidate=604800" };

/** Not the stream, whose events would wait in the compressor, and not a file. */
const compressedJson = compression({
  filter: (_request, response) => String(response.getHeader("content-type")).startsWith("application/json"),
});

export interface WebOptions {
  chatApi: Router;
  consoleApi: Router;
  /** The sites that may show the chat. */
  chatOrigins: string[];
  demo: DemoSetUp;
  publicUrl(): string;
  isDemo(request: Request): boolean;
}

/** The routes for browsers: the web chat, the console and the demo. */
export function webRoutes({ chatApi, consoleApi, chatOrigins, demo, publicUrl, isDemo }: WebOptions): Router {
  const onlyInDemo: RequestHandler = (request, _response, next) =>
    next(isDemo(request) ? undefined : "route");
  const root = packagePath("dist", "pages");
  const page: RequestHandler = (_request, response) => response.sendFile("index.html", { root });
  const guards = [pageHeaders(), ownPagesOnly(publicUrl)];

  return Router()
    .get("/", onlyInDemo, pageHeaders(), page)
    .get("/", (_request, response) => response.redirect("/console"))
    .get("/console", pageHeaders(), page)
    .get("/chat", pageHeaders(chatOrigins), page)
    .get("/chat.js", (_request, response) => response.sendFile("chat.js", { root, headers: SCRIPT_HEADERS }))
    .use("/assets", compression(), express.static(`${root}/assets`, { immutable: true, maxAge: "1y" }))
    .get("/demo/api", onlyInDemo, ...guards, (_request, response) => response.json(demo))
    .use("/chat/api", ...guards, chatApi)
    .use("/console/api", ...guards, compressedJson, consoleApi);
}
