import { expect, test } from "vitest";
import { searchFolder } from "../../../mcp-servers/knowledge/search.ts";
import { termOf } from "../../../mcp-servers/knowledge/terms.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { outsideData } from "../../support/outside-data.ts";
import { folderOf } from "./support.ts";

// The questions are model-written.

const examples = await searchFolder(packagePath("examples", "help-centre"), null);
const INVITE = { page: "invite-team-members.md", earlier: ["How do I invite a team member?"] };
const SSO = { page: "single-sign-on.md", earlier: ["Do you have SSO?"] };

async function answer(query, context = {}, help = examples) {
  const { passages, confident, excerpt } = await help.search(query, {
    includeInternal: false,
    limit: 3,
    ...context,
  });
  return confident ? { path: passages[0].path, text: excerpt ?? passages[0].text } : null;
}

test.each([
  ["ok and how do I add a teammate?", "invite-team-members.md", "**Invite**"],
  ["one of our employees left, how do I take her off the account?", "invite-team-members.md", "**Remove**"],
  ["how much does it cost?", "plans.md", "$12"],
  ["how do I get the invoice for March?", "download-invoices.md", "Download PDF"],
  ["Is anyone around on Saturdays?", "support-hours.md", "weekends"],
  ["do you support Okta login?", "single-sign-on.md", "SAML"],
  ["how do i add somone to our team", "invite-team-members.md", "**Invite**"],
  ["where r ur invoices", "download-invoices.md", "Download PDF"],
  ["can I cancel any time?", "refund-policy.md", "cancel at any time"],
])("%j, in the asker's own words, finds %s", async (query, path, words) => {
  expect(await answer(query)).toEqual({ path, text: expect.stringContaining(words) });
});

test.each([
  "how do I delete my account?",
  "how do I change my email address?",
  "how do I cancel an appointment?",
  "how do I change someone's role?",
  "what is your privacy policy?",
  "can I get notifications by SMS?",
])("%j shares words with a page, and has no answer", async (query) => {
  expect(await answer(query)).toBeNull();
});

test.each([
  ["my google calendar isn't syncing anymore", "calendar-sync-stopped.md"],
  ["calender not syncing", "calendar-sync-stopped.md"],
  ["I'm getting every alert two times", "duplicate-notifications.md"],
  ["the reset email never showed up", "password-reset-email.md"],
  ["the invite button is greyed out", "invite-team-members.md"],
  ["I'm not getting any notifications", undefined],
  ["the invitation email never arrived", undefined],
  ["calendar sync deleted all my appointments", undefined],
  ["the invoice PDF is blank when I download it", undefined],
  ["SSO login is failing for the whole team", undefined],
])("the fault %j has the fix %s", async (query, path) => {
  expect((await answer(query, { isProblem: true }))?.path).toBe(path);
});

test.each([true, false])("a thread is followed whether or not it is hinted (%s)", async (isFollowUp) => {
  const after = (thread, query) => answer(query, { ...thread, isFollowUp });
  expect((await after(INVITE, "How long is the invitation good for?")).text).toBe(
    "The invitation is valid for 7 days.",
  );
  expect((await after(INVITE, "And can anyone do that, or just admins?")).text).toBe(
    "Only admins can invite people.",
  );
  expect((await after(SSO, "how do I set it up?")).text).toMatch(/^1\. .*\n2\. .*\n3\. [^\n]*$/);
  expect(await after(SSO, "how much is that?")).toEqual({
    path: "plans.md",
    text: expect.stringContaining("$24"),
  });
  expect((await after(INVITE, "how do I download an invoice?")).path).toBe("download-invoices.md");
  expect(await after(INVITE, "can I do it in bulk from a csv?")).toBeNull();
});

test.each([
  [
    "My sister runs the front desk and is off sailing. How do I invite her stand-in?",
    "invite-team-members.md",
  ],
  ["The auditors turn up on Friday and I am panicking. Where are our old invoices?", "download-invoices.md"],
])("the story in %j does not hide its page", async (query, path) => {
  expect((await answer(query))?.path).toBe(path);
});

test.each([
  ["refunds?", "refund-policy.md"],
  ["what about SSO?", "single-sign-on.md"],
  ["can I do it from my phone?", undefined],
  ["are you having an outage?", undefined],
])("%j is not answered from the cited page, though hinted as a follow-up", async (query, path) => {
  expect((await answer(query, { ...INVITE, isFollowUp: true }))?.path).toBe(path);
});

test("a follow-up gets the paragraph when two sentences may answer, and never a bare heading", async () => {
  const battery = "The battery is under the lid. A flat battery makes the lock blink.";
  const page = `# Lockers\n\nEach desk has a locker.\n\n## Power\n\n${battery}`;
  const help = await searchFolder(folderOf({ "locker.md": page }), null);
  const thread = { page: "locker.md", earlier: ["do you have lockers?"], isFollowUp: true };
  for (const query of ["and its battery?", "and its power?"])
    expect((await answer(query, thread, help)).text).toContain(battery);
});

test("a long passage is cut to what answers, and its steps stay whole", async () => {
  const story =
    "Our lockers were designed by a small studio and have won several prizes for their looks. ".repeat(5);
  const steps = "To reset a locker:\n\n1. Hold the red key.\n2. Wait for the beep.\n3. Type four digits.";
  const battery = "The battery lasts for two years.";
  const page = `# Reset a locker\n\n${story}\n\n${steps}\n\n${story}\n\n${battery}`;
  const help = await searchFolder(folderOf({ "locker.md": page }), null);
  const { text } = await answer("how do I reset a locker?", {}, help);
  expect(text).toContain(steps);
  expect(text).not.toContain(battery);
  expect((await answer("how long does the locker's battery last?", {}, help)).text).toBe(battery);
});

test("a follow-up on a heading gets its section, not a sentence that shares a word", async () => {
  const thread = { page: "refund-policy.md", earlier: ["can I get a refund?"] };
  expect((await answer("how long until a refund is on my card?", thread)).text).toContain("5 to 10");
});

test.each([
  ["customers", "custom"],
  ["important", "import"],
  ["accountants", "account"],
])("%j is not taken for %j", (word, other) => {
  expect(termOf(word)).not.toBe(termOf(other));
});

const helpCentre = outsideData("help-centre/docs");

test.skipIf(!helpCentre)(
  "in a real help centre, an outage gets no page and a follow-up stays on its own",
  async () => {
    const help = await searchFolder(helpCentre, null);
    for (const query of [
      "Everything is down for us!!",
      "are you having an outage?",
      "is the dashboard down?",
    ])
      for (const isProblem of [true, false]) expect(await answer(query, { isProblem }, help)).toBeNull();
    const thread = {
      page: "excluding.md",
      earlier: ["How do I exclude my office IP address?"],
      isFollowUp: true,
    };
    const unhinted = await answer("a whole range, like a /24?", { ...thread, isFollowUp: false }, help);
    expect(unhinted?.path).toBe("excluding.md");
    expect(await answer("a whole range, like a /24?", thread, help)).toEqual({
      path: "excluding.md",
      text: expect.stringContaining("ranges"),
    });
  },
  60_000,
);
