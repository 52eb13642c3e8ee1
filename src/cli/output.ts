import { pipeline } from "node:stream/promises";

/** Writes to standard output no faster than it is read. */
export async function printAll(pieces: AsyncIterable<string>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error) => {
    // A reader that has had enough, as with `| head`, is no failure.
    if (error.code !== "EPIPE") throw error;
  });
}
