import { errorText } from "../../domain/text.ts";
import { FileMistake } from "../../infra/config/yaml-file.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { Log } from "../../infra/log.ts";
import { type Database, transaction } from "../../infra/postgres/database.ts";
import type { PolicyFile } from "./file.ts";
import { type Mistake, noteMended, noteMistake, type Triage } from "./mistakes.ts";
import type { Policy } from "./schema.ts";

/** A save may be read half written, so it counts once two looks agree. */
const LOOKS_AT_A_SAVE = 2;
/** Some editors remove or empty the file first, and may be slow to write it. */
const LOOKS_AT_A_GAP = 10;

type Reading = { text: string } | { gap: string };

export interface WatcherOptions {
  file: PolicyFile;
  db: Database;
  log: Log;
  triage(): Triage;
  /** Puts a policy in force, or throws and leaves the old one. */
  apply(policy: Policy): Promise<void>;
}

/** Follows the policy file by its content, which works however it is saved and on any file system. */
export class PolicyWatcher {
  private readonly options: WatcherOptions;
  private textInForce: string;
  private latest = { fingerprint: "", looks: 0 };
  private mistake: Mistake | null = null;
  /** The mistakes that this process is to close. Null at the start, which shows that all of them are over. */
  private toClose: Set<string> | null = null;
  private soundAt: string | null = null;
  private isNoted = false;

  constructor(options: WatcherOptions) {
    this.options = options;
    this.textInForce = options.file.text;
  }

  /** Why the file is not the policy in force, or null. */
  problem(): string | null {
    return this.mistake?.problem ?? null;
  }

  /** To be called again and again. What the database could not be told is tried again with the next look. */
  async look(): Promise<void> {
    const reading = this.read();
    const fingerprint = sha256(JSON.stringify(reading)).toString("hex");
    const looks = fingerprint === this.latest.fingerprint ? this.latest.looks + 1 : 1;
    this.latest = { fingerprint, looks };
    if (looks === ("gap" in reading ? LOOKS_AT_A_GAP : LOOKS_AT_A_SAVE)) {
      const problem = "gap" in reading ? reading.gap : await this.takeUp(reading.text);
      if (problem) this.options.log.error({ problem }, "The policy file has a mistake. The old policy stays");
      if (problem || this.mistake) this.isNoted = false;
      this.mistake = problem ? { fingerprint, problem } : null;
    }
    if (!this.isNoted) await this.note();
  }

  private read(): Reading {
    const { file } = this.options;
    try {
      const text = file.read();
      if (text.trim() !== "" || this.textInForce.trim() === "") return { text };
      return { gap: `${file.name} is missing or empty. To go back to the defaults, write {} in it` };
    } catch (error) {
      return { gap: errorText(error) };
    }
  }

  /** Returns what is wrong with the text, or null. */
  private async takeUp(text: string): Promise<string | null> {
    const { file, log, apply } = this.options;
    if (text === this.textInForce) return null;
    try {
      await apply(file.parse(text));
    } catch (error) {
      return error instanceof FileMistake ? error.summary : `${file.name}: ${errorText(error)}`;
    }
    this.textInForce = text;
    log.info({ file: file.name }, "The changed policy file is in force");
    return null;
  }

  private async note(): Promise<void> {
    const { db, triage } = this.options;
    const { mistake } = this;
    if (mistake) {
      this.toClose?.add(mistake.fingerprint);
      await transaction(db, (tx) => noteMistake(tx, triage(), mistake, this.soundAt));
    } else {
      this.soundAt = await transaction(db, (tx) =>
        noteMended(tx, triage(), this.toClose && [...this.toClose]),
      );
      this.toClose = new Set();
    }
    this.isNoted = true;
  }
}
