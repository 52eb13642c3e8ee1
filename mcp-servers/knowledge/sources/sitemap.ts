import { gunzipSync } from "node:zlib";
import { errorText } from "../../../src/domain/text.ts";
import { decodeText } from "../../../src/infra/decoding.ts";
import { xmlReader } from "../../../src/infra/xml.ts";
import { MEGABYTE, tooLarge } from "../reading/formats.ts";
import { MAX_ADDRESS_LENGTH, MAX_PAGES } from "./listing.ts";
import type { SiteClient } from "./site-client.ts";

const MAX_SITEMAPS = 200;
const MAX_SITEMAP_BYTES = 20 * MEGABYTE;

export interface Sitemap {
  url: URL;
  pages: string[];
  nested: string[];
}

function unzipped(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge(MAX_SITEMAP_BYTES) : error;
  }
}

export async function readSitemap(url: URL, client: SiteClient): Promise<Sitemap> {
  const { bytes } = await client.get(url, () => MAX_SITEMAP_BYTES);
  const xml = decodeText(unzipped(bytes));
  if (!/<(?:urlset|sitemapindex)\b/.test(xml)) throw new Error("it is not a sitemap");
  const sitemap: Sitemap = { url, pages: [], nested: [] };
  xmlReader({
    close(name, text, parent) {
      if (name === "loc" && parent === "url") sitemap.pages.push(text.trim());
      if (name === "loc" && parent === "sitemap") sitemap.nested.push(text.trim());
    },
  }).write(xml);
  return sitemap;
}

/** A copy, since a slice of a string keeps all of that string in memory. One too long stays too long, to be refused. */
function toKeep(address: string): string {
  return structuredClone(address.slice(0, MAX_ADDRESS_LENGTH + 1));
}

/**
 * The addresses in a sitemap and those nested in it. One that cannot be read fails them all,
 * because its pages would look deleted. One on another site is returned as a page, to be refused and listed.
 */
export async function addressesIn(
  first: Sitemap,
  client: SiteClient,
  isWanted: (address: string) => boolean,
): Promise<string[]> {
  const addresses = new Set<string>();
  const sitemaps = new Set([first.url.href]);

  function take({ url, pages, nested }: Sitemap): void {
    for (const page of pages)
      if (addresses.size <= MAX_PAGES && isWanted(page)) addresses.add(toKeep(page.replace(/#.*/, "")));
    for (const address of nested) {
      const { href } = new URL(address, url);
      if (href.length > MAX_ADDRESS_LENGTH)
        throw new Error(`it names a sitemap by more than ${MAX_ADDRESS_LENGTH} characters`);
      if (sitemaps.add(href).size > MAX_SITEMAPS)
        throw new Error(`it has more than ${MAX_SITEMAPS} sitemaps`);
    }
  }

  take(first);
  // The set grows as it is gone through, and only one sitemap is held at a time.
  for (const href of sitemaps) {
    if (addresses.size > MAX_PAGES) break;
    if (href === first.url.href) continue;
    const url = new URL(href);
    if (url.origin !== client.origin) addresses.add(href);
    else
      take(
        await readSitemap(url, client).catch((error: unknown) => {
          throw new Error(`${href}: ${errorText(error)}`);
        }),
      );
  }
  return [...addresses];
}
