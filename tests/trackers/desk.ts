import { ticketWorld } from "../desk/tickets.ts";
import { runCommand } from "../support/command.ts";
import { buttonsOf, shown } from "../support/fake-slack.ts";
import { until } from "../support/servers.ts";

export const BUG = "The export button crashes the page";

/** A desk with one tracker, called "eng". UCUSTOMER is of customer 6, and UOTHER of customer 5. */
export async function trackerWorld(driver, { settings = {}, ...options } = {}) {
  const tracker = await driver.start();
  const trackers = { eng: { ...tracker.policy, poll_every: "1s", ...settings } };
  const world = await ticketWorld({ ...options, policy: { trackers, ...options.policy } });
  await world.rows("update links set customer_id = 5 where address = 'slack:UOTHER'");
  const withButton = (label) =>
    world.slack.posts.findLast((post) => buttonsOf(post).some(({ text }) => text.text === label));
  return Object.assign(world, {
    tracker,
    withButton,
    /** Returns what staff are told. */
    staff: async (text) => (await world.dm("USTAFF", text)).map(shown).join("\n"),
    /** Files the suggested text. It does not wait for the tracker. */
    async file(id) {
      await world.dm("USTAFF", `file ${id}`);
      const preview = withButton("File in eng");
      await world.deliver(world.slack.press("USTAFF", preview, "File in eng"));
      return preview;
    },
    /** Waits for a note under the card, and for all else that comes with it. */
    async noted(card, words) {
      await until(() => world.notesUnder(card).some((note) => note.includes(words)));
      await world.settled();
    },
    /** Waits until every followed issue has been read once more, from start to end. */
    async readAgain() {
      await world.rows("update tracker_issues set due_at = now(), problem = 'unread'");
      await until(
        async () => (await world.rows("select from tracker_issues where problem = 'unread'")).length === 0,
      );
      await world.settled();
    },
    /** Has the waiting filing tried now, as if its last request had gone out so long ago. */
    retryFiling: (ago = "0s") =>
      world.rows("update issue_filings set due_at = now(), sent_at = sent_at - $1::interval", [ago]),
    problems: async () => JSON.parse((await runCommand(["status", "--json"], world.env)).stdout).problems,
    alerts: () =>
      world
        .cards()
        .map(shown)
        .filter((text) => !text.includes("Replies go to")),
  });
}
