import { SetupError } from "../../../src/domain/errors.ts";
import { cleanText, errorText, head } from "../../../src/domain/text.ts";
import { HOUR_MS } from "../../../src/infra/time.ts";
import { type Format, formatOfDownload, MAX_BYTES, MEGABYTE } from "../reading/formats.ts";
import { type ListedPage, MAX_ADDRESS_LENGTH } from "./listing.ts";
import { SiteClient, type WaitOptions } from "./site-client.ts";
import { addressesIn, readSitemap, type Sitemap } from "./sitemap.ts";

const MAX_CRAWL_MS = HOUR_MS;

function namesSitemap(url: URL): boolean {
  return /\.xml(?:\.gz)?$|\/sitemap[^/]*$/i.test(url.pathname);
}

async function sitemapInRobots(client: SiteClient): Promise<Sitemap> {
  const { origin } = client;
  const { bytes } = await client.get(new URL("/robots.txt", origin), () => MEGABYTE);
  const nested = [...bytes.toString().matchAll(/^sitemap: *(\S+)/gim)].map((match) => match[1] ?? "");
  if (nested.length === 0) throw new Error("robots.txt names no sitemap");
  return { url: new URL(origin), pages: [], nested };
}

/** Looks beside the address, then at the site's root, then in robots.txt. */
async function findSitemap(site: URL, client: SiteClient): Promise<Sitemap> {
  if (namesSitemap(site)) return readSitemap(site, client);
  const beside = new URL(`${site.origin}${site.pathname.replace(/\/?$/, "/")}sitemap.xml`);
  try {
    return await readSitemap(beside, client);
  } catch (firstError) {
    return readSitemap(new URL("/sitemap.xml", site), client)
      .catch(() => sitemapInRobots(client))
      .catch(() => Promise.reject(firstError));
  }
}

function requireFormat(contentType: string, url: URL): Format {
  const format = formatOfDownload(contentType, url.pathname);
  if (!format) throw new Error("it is not HTML, Markdown, text or PDF");
  return format;
}

function listAddress(address: string, client: SiteClient, deadline: number): ListedPage {
  const { origin } = client;
  const path = head(cleanText(address), MAX_ADDRESS_LENGTH);
  return {
    path,
    async load() {
      if (Date.now() > deadline) throw new SetupError(`Reading ${origin} took more than an hour.`);
      if (path !== address || !URL.canParse(address, origin)) throw new Error("it is not a usable address");
      const { url, contentType, bytes } = await client.getPage(
        new URL(address, origin),
        (...response) => MAX_BYTES[requireFormat(...response)],
      );
      return { path, url: url.href, format: requireFormat(contentType, url), contentType, bytes };
    },
  };
}

async function listPages(site: URL, client: SiteClient): Promise<ListedPage[]> {
  const deadline = Date.now() + MAX_CRAWL_MS;
  const section = namesSitemap(site) ? "/" : site.pathname.replace(/\/?$/, "/");
  const isWanted = (address: string): boolean =>
    !URL.canParse(address, site.href) || `${new URL(address, site).pathname}/`.startsWith(section);
  const addresses = await addressesIn(await findSitemap(site, client), client, isWanted);
  return addresses.map((address) => listAddress(address, client, deadline));
}

/** The pages of a sitemap; or of a site's sitemap, as far as they lie under the given address. */
export async function listSite(source: string, waiting: WaitOptions): Promise<ListedPage[]> {
  let client: SiteClient | undefined;
  try {
    const site = new URL(source);
    client = new SiteClient(site.origin, waiting);
    return await listPages(site, client);
  } catch (error) {
    throw client?.failure ?? new SetupError(`Cannot read the sitemap of ${source}: ${errorText(error)}.`);
  }
}
