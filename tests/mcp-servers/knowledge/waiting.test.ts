import { expect, test } from "vitest";
import { readSource } from "../../../mcp-servers/knowledge/sources/read-source.ts";
import { listen } from "../../support/servers.ts";
import { knowledge } from "./support.ts";

const PAGES = 30;

/** `refuse` is given a path and the number of pages served, and may return a status and headers. */
async function site(refuse) {
  const requests = [];
  let served = 0;
  const { url } = await listen((request, _body, response) => {
    const refusal = refuse(request.url, served);
    requests.push({ path: request.url, isRefused: Boolean(refusal) });
    if (refusal) return response.writeHead(...refusal).end();
    const pages = Array.from({ length: PAGES }, (_, n) => `<url><loc>${url}/page/${n}</loc></url>`);
    const body = request.url.startsWith("/page/")
      ? `<p>Returns take ${++served} days.</p>`
      : {
          "/robots.txt": `Sitemap: ${url}/index.xml`,
          "/index.xml": `<sitemapindex><sitemap><loc>${url}/pages.xml</loc></sitemap></sitemapindex>`,
          "/pages.xml": `<urlset>${pages.join("")}</urlset>`,
        }[request.url];
    response.writeHead(body ? 200 : 404, { "content-type": "text/html" }).end(body);
  });
  const notices = [];
  const read = () =>
    readSource(url, undefined, undefined, { firstWaitMs: 10, onWait: (text) => notices.push(text) });
  return { url, read, notices, requests, refused: () => requests.filter(({ isRefused }) => isRefused) };
}

function afterTenPages(closedMs, refusal) {
  let opensAt: number | undefined;
  return (_path, served) => {
    if (served < 10) return null;
    opensAt ??= Date.now() + closedMs;
    return Date.now() < opensAt ? refusal : null;
  };
}

test.each([
  ["seconds", 429, { "retry-after": "1" }],
  [
    "a date by its own clock",
    503,
    { date: "Sun, 06 Nov 1994 08:49:37 GMT", "retry-after": "Sun, 06 Nov 1994 08:49:38 GMT" },
  ],
])(
  "when a site asks for a wait in %s, all requests wait together and every page is read",
  async (_, status, headers) => {
    const { read, refused, notices } = await site(afterTenPages(1000, [status, headers]));
    expect(await read()).toMatchObject({ pages: { length: PAGES }, failed: [] });
    // Only those that were already on their way.
    expect(refused().length).toBeLessThanOrEqual(4);
    expect(notices).toEqual([expect.stringMatching(new RegExp(`answered ${status} .* Waiting 1 s`))]);
  },
);

test.each([
  [429, {}],
  [503, {}],
  [429, { "retry-after": "soon" }],
])("a site that answers %i with %j is tried again after longer and longer waits", async (...refusal) => {
  const { read } = await site(afterTenPages(100, refusal));
  expect(await read()).toMatchObject({ pages: { length: PAGES }, failed: [] });
});

test("robots.txt, sitemaps and pages are all waited for, however often", async () => {
  const asked = new Set();
  const { read } = await site((path) => (asked.has(path) ? null : asked.add(path) && [429]));
  expect(await read()).toMatchObject({ pages: { length: PAGES }, failed: [] });
});

test.each([[{}], [{ "retry-after": "3600" }]])(
  "one page that always answers 503 with %j fails alone",
  async (headers) => {
    const { url, read } = await site((path) => path === "/page/20" && [503, headers]);
    expect(await read()).toMatchObject({
      pages: { length: PAGES - 1 },
      failed: [{ path: `${url}/page/20`, reason: "the site answered 503" }],
    });
  },
);

test.each([
  [429, "after ten pages", (_path, served) => served >= 10],
  [503, "to every page", (path) => path.startsWith("/page/")],
  [429, "to robots.txt", (path) => path === "/robots.txt"],
])("a site that answers %i %s for ever is given up on, with the cause", async (status, _, refuses) => {
  const { url, read, refused } = await site((path, served) => refuses(path, served) && [status]);
  await expect(read()).rejects.toThrow(
    new RegExp(`^${url} answered ${status} .* still refuses after 7 tries`),
  );
  expect(refused().length).toBeLessThanOrEqual(10);
});

test("a wait past the limit ends the sync at once, and no stored page is lost", async () => {
  const { sync, rows } = await knowledge();
  const { url } = await site((_path, served) => served >= PAGES + 10 && [429, { "retry-after": "3600" }]);
  await sync(url);
  const stored = () => rows("select * from help_pages order by path");
  const before = await stored();
  await expect(sync(url)).rejects.toThrow(
    "answered 429 (Too Many Requests), and asks for a wait of 3600 s, over the limit of 120 s",
  );
  expect(before).toHaveLength(PAGES);
  expect(await stored()).toEqual(before);
});
