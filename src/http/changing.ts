import { Router } from "express";

export type { Router };

/** Calls `serve` with the routes of the moment, and keeps what they use open until it resolves. */
export type LendRoutes = (serve: (routes: Router) => Promise<void>) => Promise<void>;

/** Routes that can be replaced while the server runs. A request keeps the ones that it began with. */
export function changingRoutes(lend: LendRoutes): Router {
  return Router().use((request, response, next) =>
    lend(
      (routes) =>
        new Promise((done) => {
          if (response.closed) return done();
          response.once("close", done);
          routes(request, response, (error) => {
            done();
            next(error);
          });
        }),
    ),
  );
}
