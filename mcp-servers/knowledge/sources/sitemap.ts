import { gunzipSync } from "node:zlib";
import { DomUtils, parseDocument } from "htmlparser2";
import { errorText } from "../../../src/domain/text.ts";
import { MEGABYTE } from "../reading/formats.ts";
import { download } from "./download.ts";
import { MAX_PAGES } from "./listing.ts";

const MAX_SITEMAPS = 200;
const MAX_SITEMAP_BYTES = 20 * MEGABYTE;

export interface Sitemap {
  url: URL;
  pages: string[];
  nested: string[];
}

export async function readSitemap(url: URL, origin: string): Promise<Sitemap> {
  const { bytes } = await download(url, origin, () => MAX_SITEMAP_BYTES);
  const isZipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const xml = (isZipped ? gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES }) : bytes).toString();
  if (!/<(?:urlset|sitemapindex)\b/.test(xml)) throw new Error("it is not a sitemap");
  const locations = DomUtils.getElementsByTagName("loc", parseDocument(xml, { xmlMode: true }));
  const inside = (tag: string): string[] =>
    locations
      .filter(({ parent }) => parent !== null && "name" in parent && parent.name === tag)
      .map((location) => DomUtils.textContent(location).trim());
  return { url, pages: inside("url"), nested: inside("sitemap") };
}

/**
 * The addresses in a sitemap and those nested in it. One that cannot be read fails them all,
 * because its pages would look deleted. One on another site is returned as a page, to be refused and listed.
 */
export async function addressesIn(first: Sitemap, isWanted: (address: string) => boolean): Promise<string[]> {
  const { origin } = first.url;
  const addresses = new Set<string>();
  const seen = new Set([first.url.href]);
  const sitemaps = [first];
  for (const { url, pages, nested } of sitemaps) {
    for (const page of pages) if (isWanted(page)) addresses.add(page.replace(/#.*/, ""));
    if (addresses.size > MAX_PAGES) break;
    for (const address of nested) {
      const next = new URL(address, url);
      if (seen.has(next.href)) continue;
      if (seen.add(next.href).size > MAX_SITEMAPS)
        throw new Error(`it has more than ${MAX_SITEMAPS} sitemaps`);
      if (next.origin !== origin) addresses.add(next.href);
      else
        sitemaps.push(
          await readSitemap(next, origin).catch((error: unknown) => {
            throw new Error(`${next.href}: ${errorText(error)}`);
          }),
        );
    }
  }
  return [...addresses];
}
