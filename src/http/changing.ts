import { type RequestHandler, Router } from "express";

export type { Router };

/** Calls `serve` with the routes of the moment, and keeps what they use open until it resolves. */
export type LendRoutes = (serve: (routes: Router) => Promise<void>) => Promise<void>;

/** Routes that can be replaced while the server runs. A request keeps the ones that it began with. */
export function changingRoutes(first: Router, lend: LendRoutes): Router {
  // Express reads a router's stack once as a request enters it. Mounted so, the routes can still be listed.
  const mounted = Object.assign(Router(), { stack: first.stack });
  const borrow: RequestHandler = (_request, response, next) =>
    lend(async ({ stack }) => {
      const closed = response.closed || new Promise((done) => response.once("close", done));
      mounted.stack = stack;
      next();
      await closed;
    });
  return Router().use(borrow, mounted);
}
