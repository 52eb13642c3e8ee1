import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { listen } from "../../support/servers.ts";
import { knowledge } from "./support.ts";

const entries = (tag, urls) => urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join("");
const sitemap = (...urls) => `<?xml version="1.0"?><urlset>${entries("url", urls)}</urlset>`;
const sitemapIndex = (...urls) => `<sitemapindex>${entries("sitemap", urls)}</sitemapindex>`;

/** A route is a body, a status, or a redirect. */
async function site() {
  const routes = {};
  const requests = [];
  const { url } = await listen((request, _body, response) => {
    requests.push(request.url);
    const route = routes[request.url] ?? 404;
    if (typeof route === "number") response.writeHead(route).end();
    else if (route.location) response.writeHead(302, route).end();
    else response.writeHead(200, { "content-type": "text/html" }).end(route);
  });
  return { url, routes, requests };
}

test("a site is read through nested sitemaps and redirects, and no other origin is asked", async () => {
  const { sync, ask } = await knowledge();
  const [{ url, routes }, other] = [await site(), await site()];
  Object.assign(routes, {
    "/sitemap.xml": sitemapIndex(`${url}/pages.xml.gz`, `${url}/sitemap.xml`, `${other.url}/sitemap.xml`),
    "/pages.xml.gz": gzipSync(
      sitemap(
        ...["old?a=1&amp;b=2", "away", "loop", "huge"].map((path) => `${url}/${path}`),
        `${other.url}/page`,
      ),
    ),
    "/old?a=1&b=2": { location: "/help/returns" },
    "/help/returns": '<h1>Returns</h1><p>Fill in <a href="form">the form</a>.</p>',
    "/away": { location: `${other.url}/page` },
    "/loop": { location: "/loop" },
    "/huge": "x".repeat(6_000_000),
  });
  const { added, failed } = await sync(url);
  const elsewhere = `it leads to another site, ${other.url}`;
  expect(added).toBe(1);
  expect(Object.fromEntries(failed.map(({ path, reason }) => [path, reason]))).toEqual({
    [`${other.url}/sitemap.xml`]: elsewhere,
    [`${other.url}/page`]: elsewhere,
    [`${url}/away`]: elsewhere,
    [`${url}/loop`]: "it redirects too often",
    [`${url}/huge`]: "it is larger than 5 MB",
  });
  expect(other.requests).toEqual([]);
  expect((await ask("returns")).passages).toMatchObject([
    { url: `${url}/help/returns`, text: `Fill in [the form](${url}/help/form).` },
  ]);
});

test("a failing page or sitemap removes nothing, and a page that leaves the sitemap goes", async () => {
  const { sync, ask } = await knowledge();
  const { url, routes } = await site();
  Object.assign(routes, {
    "/sitemap.xml": sitemapIndex(`${url}/pages.xml`),
    "/pages.xml": sitemap(`${url}/returns`, `${url}/hours`),
    "/returns": "<p>Returns take a week.</p>",
    "/hours": "<p>We open at nine.</p>",
  });
  const source = `${url}/sitemap.xml`;
  await sync(source);
  routes["/returns"] = 502;
  expect(await sync(source)).toMatchObject({ removed: 0, failed: [{ reason: "the site answered 502" }] });
  routes["/pages.xml"] = 500;
  await expect(sync(source)).rejects.toThrow(/Cannot read the sitemap.*pages.xml: the site answered 500/);
  expect((await ask("returns")).passages).toHaveLength(1);
  routes["/pages.xml"] = sitemap(`${url}/hours`);
  expect(await sync(source)).toMatchObject({ removed: 1 });
});

test("a section of a site takes only its own pages, from the sitemap that robots.txt names", async () => {
  const { sync } = await knowledge();
  const { url, routes } = await site();
  Object.assign(routes, {
    "/robots.txt": `User-agent: *\nSitemap: ${url}/map.xml`,
    "/map.xml": sitemap(`${url}/help/returns`, `${url}/helpers`),
    "/help/returns": "<p>Returns take a week.</p>",
  });
  expect(await sync(`${url}/help`)).toMatchObject({ added: 1, failed: [] });
});

test("a sitemap that is built to be costly is refused, with the limit", async () => {
  const { sync } = await knowledge();
  const { url, routes } = await site();
  for (const [content, limit] of [
    [gzipSync(Buffer.alloc(21 * 2 ** 20), { level: 1 }), "larger than 20 MB"],
    [`<urlset>${"<url>".repeat(1000)}`, "nested deeper than the limit"],
    [sitemapIndex(...Array.from({ length: 300 }, (_, n) => `${url}/${n}.xml`)), "more than 200 sitemaps"],
  ]) {
    routes["/sitemap.xml"] = content;
    await expect(sync(`${url}/sitemap.xml`)).rejects.toThrow(limit);
  }
});
