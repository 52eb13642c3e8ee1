import { randomBytes } from "node:crypto";
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline as connect } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { SetupError } from "../../domain/errors.ts";
import { errorText, parseJson } from "../../domain/text.ts";
import { linesOf } from "../reading/lines.ts";

// A backup is gzipped JSON Lines: a manifest, then for each of its tables pieces of COPY text and a null.
// The checksum and length that end a gzip file show when one is damaged or cut short.

export const FORMAT = { format: "deskhand-backup", version: 1 } as const;
/** A piece is what one read from Postgres gave, however long its row is. Parsing a hostile line takes many times its length. */
const MAX_LINE_LENGTH = 4_000_000;

const anyVersion = z.object({ format: z.literal(FORMAT.format), version: z.int() });
const manifestSchema = anyVersion.extend({
  createdAt: z.iso.datetime(),
  migrations: z.array(z.string()),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  sequences: z.record(z.string(), z.string().regex(/^\d+$/).nullable()),
});

export type Manifest = z.infer<typeof manifestSchema>;

export interface Backup {
  manifest: Manifest;
  /** Null ends a table. */
  pieces: AsyncGenerator<string | null>;
}

export function tooNew(): SetupError {
  return new SetupError("The backup was made by a newer Deskhand. Upgrade this one.");
}

export function damaged(detail: string): SetupError {
  return new SetupError(`The backup is damaged or cut short: ${detail}.`);
}

/** An earlier backup of the same name stays until this one is whole and on the disk. */
export async function writeBackup(
  path: string,
  { manifest, pieces }: Backup,
  signal?: AbortSignal,
): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString("hex")}.partial`;
  try {
    // The rename would put a file in the place of a device or a pipe.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw new Error("it is not a plain file");
    await pipeline(
      async function* () {
        yield `${JSON.stringify(manifest)}\n`;
        for await (const piece of pieces) yield `${JSON.stringify(piece)}\n`;
      },
      createGzip(),
      createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }),
      { signal },
    );
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw new SetupError(`Cannot write ${path}: ${errorText(error).replace(draft, path)}.`);
  }
}

async function* valuesOf(path: string, signal?: AbortSignal): AsyncGenerator<unknown> {
  const text = connect(createReadStream(path, { signal }), createGunzip(), () => {}).setEncoding("utf8");
  try {
    for await (const line of linesOf(
      text,
      MAX_LINE_LENGTH,
      () => new Error(`a line is over ${MAX_LINE_LENGTH} characters`),
    ))
      yield parseJson(line.text);
  } catch (error) {
    const reason = errorText(error);
    if (reason === "incorrect header check") return;
    const isFileError = error instanceof Error && "syscall" in error;
    throw isFileError || signal?.aborted
      ? new SetupError(`Cannot read ${path}: ${reason}.`)
      : damaged(reason);
  }
}

async function* piecesOf(values: AsyncIterable<unknown>): Backup["pieces"] {
  for await (const value of values) {
    if (value !== null && typeof value !== "string") throw damaged("a line is not table data");
    yield value;
  }
}

export async function readBackup<Result>(
  path: string,
  signal: AbortSignal | undefined,
  work: (backup: Backup) => Promise<Result>,
): Promise<Result> {
  const values = valuesOf(path, signal);
  try {
    const { value } = await values.next();
    const version = anyVersion.safeParse(value).data?.version;
    if (version === undefined) throw new SetupError(`${path} is not a file from \`deskhand backup\`.`);
    if (version > FORMAT.version) throw tooNew();
    const manifest = manifestSchema.safeParse(value).data;
    if (!manifest) throw damaged("its first line is incomplete");
    return await work({ manifest, pieces: piecesOf(values) });
  } finally {
    await values.return(undefined);
  }
}
