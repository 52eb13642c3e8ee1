import type { Settings } from "./config/settings.ts";
import { isLoopback } from "./loopback.ts";

export const NO_POSTGRES_IN_IMAGE =
  "This image has no Postgres. Give it one with `docker run -e DATABASE_URL=postgres://…`, or run `docker compose up`, which starts one. See docs/hosting.md.";

export const LOCALHOST_IN_CONTAINER =
  "In a container, localhost is the container itself. For a server on the host, write host.docker.internal in its place. See docs/hosting.md.";

/** It may still be right, as with `--network host`, so it is only a reason to give for a failure. */
export function pointsAtContainer({ DESKHAND_CONTAINER }: Settings, url: string): boolean {
  return DESKHAND_CONTAINER === "on" && isLoopback(new URL(url).hostname);
}
