import { capitalised } from "./capitalised.ts";

const NAMES = new Map([
  ["web", "Web chat"],
  ["a2a", "API"],
  ["mail", "Email"],
]);

/** What people call a platform. */
export function platformName(platform: string): string {
  return NAMES.get(platform) ?? capitalised(platform);
}
