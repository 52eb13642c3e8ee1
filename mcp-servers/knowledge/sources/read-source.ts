import pLimit from "p-limit";
import { SetupError } from "../../../src/domain/errors.ts";
import { errorText } from "../../../src/domain/text.ts";
import { charactersIn, type FailedPage, type HelpPage } from "../page.ts";
import { readPageWithinLimits } from "../reading/page-reader.ts";
import { listFolder } from "./folder.ts";
import { MAX_PAGES } from "./listing.ts";
import { listSite } from "./site.ts";
import type { WaitOptions } from "./site-client.ts";

const PAGES_AT_ONCE = 4;
/** Every worker holds all the text in memory. */
const MAX_CHARACTERS = 200_000_000;

export type OnProgress = (done: number, total: number) => void;

export function isSite(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** Throws a `SetupError` when the source as a whole is unusable. */
export async function readSource(
  source: string,
  baseUrl?: string,
  onProgress?: OnProgress,
  waiting: WaitOptions = {},
): Promise<{ pages: HelpPage[]; failed: FailedPage[] }> {
  const listed = isSite(source) ? await listSite(source, waiting) : await listFolder(source, baseUrl);
  if (listed.length === 0) throw new SetupError(`${source} holds no Markdown, MDX, HTML, text or PDF pages.`);
  if (listed.length > MAX_PAGES) throw new SetupError(`${source} holds more than ${MAX_PAGES} pages.`);

  const limit = pLimit(PAGES_AT_ONCE);
  let done = 0;
  let characters = 0;
  const outcomes = await limit.map(listed, async ({ path, load }): Promise<HelpPage | FailedPage | null> => {
    try {
      const page = await readPageWithinLimits(await load());
      characters += page ? charactersIn(page) : 0;
      if (characters > MAX_CHARACTERS)
        throw new SetupError(`${source} holds more than 200 million characters.`);
      return page;
    } catch (error) {
      if (!(error instanceof SetupError)) return { path, reason: errorText(error) };
      limit.clearQueue();
      throw error;
    } finally {
      onProgress?.(++done, listed.length);
    }
  });

  const failed = outcomes.filter((outcome) => outcome !== null && "reason" in outcome);
  if (failed.length === listed.length)
    throw new SetupError(`No page of ${source} could be read. ${failed[0]?.path}: ${failed[0]?.reason}`);
  return { pages: outcomes.filter((outcome) => outcome !== null && "passages" in outcome), failed };
}
