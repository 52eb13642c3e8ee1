import { errorText } from "../../domain/text.ts";
import { FileMistake } from "../../infra/config/yaml-file.ts";
import { sha256 } from "../../infra/hashing.ts";
import type { Log } from "../../infra/log.ts";
import { type Database, transaction } from "../../infra/postgres/database.ts";
import type { Listed } from "../../procedures/loading/files.ts";
import type { PolicyFile } from "./file.ts";
import { type Mistake, noteMended, noteMistake, type Triage } from "./mistakes.ts";
import type { Policy } from "./schema.ts";

/** A save may be read half written, so it counts once two looks agree. */
const LOOKS_AT_A_SAVE = 2;
/** Some editors remove or empty the file first, and may be slow to write it. */
const LOOKS_AT_A_GAP = 10;

interface Saved {
  text: string;
  listed: Listed[];
}

type Reading = Saved | { gap: string };

function fingerprintOf(reading: Reading): string {
  return sha256(JSON.stringify(reading)).toString("hex");
}

function filesWithText({ listed }: Saved): string[] {
  return listed.flatMap(({ files }) => files).flatMap(({ name, text }) => (text.trim() === "" ? [] : name));
}

export interface WatcherOptions {
  file: PolicyFile;
  db: Database;
  log: Log;
  triage(): Triage;
  /** Puts a policy in force, or throws and leaves the old one. */
  apply(policy: Policy): Promise<void>;
}

/** Follows the policy file and its procedures by their content, which works however they are saved and on any file system. */
export class PolicyWatcher {
  private readonly options: WatcherOptions;
  private inForce: Saved;
  private latest = { fingerprint: "", looks: 0 };
  private mistake: Mistake | null = null;
  /** The mistakes that this process is to close. Null at the start, which shows that all of them are over. */
  private toClose: Set<string> | null = null;
  private soundAt: string | null = null;
  private isNoted = false;

  constructor(options: WatcherOptions) {
    this.options = options;
    this.inForce = { text: options.file.text, listed: options.file.listed };
  }

  /** Why the file is not the policy in force, or null. */
  problem(): string | null {
    return this.mistake?.problem ?? null;
  }

  /** To be called again and again. What the database could not be told is tried again with the next look. */
  async look(): Promise<void> {
    const reading = this.read();
    const fingerprint = fingerprintOf(reading);
    const looks = fingerprint === this.latest.fingerprint ? this.latest.looks + 1 : 1;
    this.latest = { fingerprint, looks };
    if (looks === (this.mayBeMidSave(reading) ? LOOKS_AT_A_GAP : LOOKS_AT_A_SAVE)) {
      const problem = "gap" in reading ? reading.gap : await this.takeUp(reading);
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
      if (text.trim() !== "" || this.inForce.text.trim() === "")
        return { text, listed: file.readListed(text) };
      return { gap: `${file.name} is missing or empty. To go back to the defaults, write {} in it` };
    } catch (error) {
      return { gap: errorText(error) };
    }
  }

  /** A procedure that is gone for a moment must not be dropped, since people may be in the middle of it. */
  private mayBeMidSave(reading: Reading): boolean {
    if ("gap" in reading) return true;
    const present = filesWithText(reading);
    return (
      reading.text === this.inForce.text &&
      filesWithText(this.inForce).some((name) => !present.includes(name))
    );
  }

  /** Returns what is wrong with what was saved, or null. */
  private async takeUp(saved: Saved): Promise<string | null> {
    const { file, log, apply } = this.options;
    if (fingerprintOf(saved) === fingerprintOf(this.inForce)) return null;
    try {
      await apply(file.parse(saved.text, saved.listed));
    } catch (error) {
      return error instanceof FileMistake ? error.summary : `${file.name}: ${errorText(error)}`;
    }
    this.inForce = saved;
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
