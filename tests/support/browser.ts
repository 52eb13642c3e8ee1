import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { findOnPath } from "../../src/infra/programs.ts";
import { signInLink } from "../../src/people/sign-ins.ts";

const executablePath =
  process.env.CHROMIUM_PATH ??
  findOnPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
if (!executablePath) console.warn("Skipping the browser tests: install Chromium, or set CHROMIUM_PATH.");

export const hasNoBrowser = !executablePath;
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
export const HOSTILE = '<img src=x onerror="document.title=1">';
/** What no page should show to a person: an id, a name in code, a raw time or a missing value. */
const FOR_MACHINES =
  /\b(?:terminal|web|slack|teams):\w|\b[a-z]+_[a-z]+\b|\d{4}-\d\d-\d\d[T ]\d|undefined|null\b|NaN|\[object|\d UTC/;

const SMALLEST_TEXT_PX = 11;

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Starts Chromium for the tests of this `describe`. Each page that it opens is another person's browser. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  });
  afterAll(() => browser.close());

  /** A page that fails the test if it throws, breaks its content policy, or asks another host for anything. */
  async function open(url, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1360, height: 800 }, ...options });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on(
      "request",
      (request) =>
        /^(?:data:|blob:|http:\/\/(?:127\.0\.0\.1|localhost):)/.test(request.url()) ||
        faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  /** Signs in as `deskhand console --name NAME` would, and goes to an address such as `#search`. */
  async function openConsole(world, { name = "Ada", role = "lead", at = "", ...options } = {}) {
    const person = { id: `terminal:${role}-${name}`, name, role, customerId: null };
    const newLink = () => signInLink(world.storage.db, world.serviceUrl, person);
    const page = Object.assign(await open(await newLink(), options), { newLink });
    await page.getByRole("main").waitFor();
    if (at) await page.goto(`${world.serviceUrl}/console${at}`);
    return page;
  }

  return { open, openConsole };
}

/** Taken only when SCREENSHOTS names a folder. */
export async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

export function fitsWidth(page) {
  return page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
}

/** The serious and critical faults that axe finds in a page or a frame. */
export async function accessibilityFaults(page) {
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    globalThis.axe.run({ iframes: false, resultTypes: ["violations"] }),
  );
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
}

/** As the page is now: nothing is off its side, too small to read, in words for machines, or a fault to axe. */
export async function expectFinished(page, name) {
  await picture(page, name);
  const { tooWide, tooSmall } = await page.evaluate((smallest) => {
    const tags = (selector, isFaulty) =>
      [...document.querySelectorAll(selector)].filter(isFaulty).map((one) => one.cloneNode().outerHTML);
    return {
      tooWide: tags("html, main, .frame-body", (one) => one.scrollWidth > one.clientWidth),
      tooSmall: tags("main *", (one) => Number.parseFloat(getComputedStyle(one).fontSize) < smallest),
    };
  }, SMALLEST_TEXT_PX);
  expect(await page.locator("body").innerText(), name).not.toMatch(FOR_MACHINES);
  expect([...tooWide, ...tooSmall, ...(await accessibilityFaults(page))], name).toEqual([]);
}
