import type { Request, RequestHandler } from "express";
import { isLoopback } from "../infra/loopback.ts";

/** A request that is turned down, for a reason that its sender may read. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Pages load nothing from other hosts, run no inline code, and can be framed only by `framedBy`. */
export function pageHeaders(framedBy: string[] = []): RequestHandler {
  const ancestors = framedBy.length > 0 ? framedBy.join(" ") : "'none'";
  return (_request, response, next) => {
    response.set({
      "content-security-policy": `default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors ${ancestors}`,
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
      "cache-control": "no-store",
    });
    next();
  };
}

/** Refuses what a page of another site sends. Our own pages are known by the address that they were loaded from. */
export function ownPagesOnly(publicUrl: () => string): RequestHandler {
  return ({ headers }, _response, next) => {
    const { origin, host, "sec-fetch-site": site = "same-origin" } = headers;
    const isOwn =
      origin === undefined ||
      origin === publicUrl() ||
      (URL.canParse(origin) && new URL(origin).host === host);
    next(
      isOwn && ["same-origin", "none"].includes(site)
        ? undefined
        : new Refusal(403, "Pages of other sites may not call this."),
    );
  };
}

/** From this machine, under a local name, and through no tunnel or proxy. */
export function isLocal({ socket, headers }: Request): boolean {
  const isForwarded = Object.keys(headers).some((name) => /^(?:x-)?forwarded|^x-real-ip$|^via$/.test(name));
  return (
    isLoopback(socket.remoteAddress ?? "") &&
    isLoopback(headers.host?.replace(/:\d+$/, "") ?? "") &&
    !isForwarded
  );
}
