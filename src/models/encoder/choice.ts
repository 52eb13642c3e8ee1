import { existsSync } from "node:fs";
import { resolve } from "node:path";

export interface HubModel {
  repo: string;
  /** Without one, the newest is fetched once and then kept. */
  revision: string | null;
}

export type EncoderChoice = HubModel | { folder: string };

const DEFAULT_MODEL: HubModel = {
  repo: "ibm-granite/granite-embedding-97m-multilingual-r2",
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
};
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;

/** What `DESKHAND_ENCODER` names, or null for `off`. */
export function readChoice(setting: string): EncoderChoice | null {
  if (setting.toLowerCase() === "off") return null;
  if (setting.toLowerCase() === "on") return DEFAULT_MODEL;
  const [, repo, revision = null] = HUB_NAME.exec(setting) ?? [];
  return repo && !existsSync(setting) ? { repo, revision } : { folder: resolve(setting) };
}

export function nameOf(choice: EncoderChoice): string {
  return "folder" in choice ? choice.folder : choice.repo;
}
