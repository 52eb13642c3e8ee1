import { expect } from "vitest";
import { shown } from "./fake-slack.ts";
import { slackWorld } from "./world.ts";

/** A desk whose only open tickets are those that the test raises. */
export async function emptyDesk(options = {}) {
  const world = await slackWorld({ isDemo: false, ...options });
  await world.rows("update tickets set status = 'resolved', resolved_at = now() where status <> 'resolved'");
  return Object.assign(world, {
    /** Returns the number of the ticket that these words open. */
    async raise(user, text) {
      await world.dm(user, text);
      return (await world.newTickets()).at(-1).id;
    },
    /** How many of the bot's posts to this person hold these words. */
    timesTold: (user, words) =>
      world.slack.postsIn(`D${user}`).filter((post) => shown(post).includes(words)).length,
    /** Gives the same address again, since open pages know no other. */
    startAgain: () => world.restart({ PORT: new URL(world.serviceUrl).port }),
  });
}

export const rowsOf = (page) => page.locator(".list li");
export const timelineOf = (page) => page.getByRole("main").getByRole("log");

export async function ticketsListed(page) {
  const links = await rowsOf(page).getByRole("link").all();
  const addresses = await Promise.all(links.map((link) => link.getAttribute("href")));
  return addresses.map((address) => Number(/open=(\d+)/.exec(address)[1]));
}

/** Clicks where a control is, and once the page has answered, on whatever is there by then. */
export async function clickTwice(page, control, answer) {
  const { x, y, width, height } = await control.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await answer.waitFor();
  await page.mouse.click(x + width / 2, y + height / 2);
}

export async function expectInSight(page, locator) {
  const { y, height } = await locator.boundingBox();
  expect([y >= 0, y + height <= page.viewportSize().height]).toEqual([true, true]);
}
