import { expect, test } from "vitest";
import { steadyRows } from "../../adapters/web/browser/console/inbox/steady-rows.ts";
import { coloursOf } from "../../adapters/web/browser/console/operations/reports/colours.ts";
import { recipientOf } from "../../adapters/web/browser/console/ticket/addressing.ts";
import { agoInWords, lengthInWords } from "../../adapters/web/browser/ui/times.ts";

const rows = (keys) => [...keys].map((key) => ({ key, row: key, hasLeft: false }));

// A capital is a row that is still shown though it has left the view.
test.each([
  { before: "abc", latest: "dca", isHeld: false, openKey: undefined, shown: "dca" },
  { before: "abc", latest: "dca", isHeld: true, openKey: undefined, shown: "aBcd" },
  { before: "abc", latest: "ac", isHeld: false, openKey: "b", shown: "aBc" },
  { before: "abc", latest: "bca", isHeld: false, openKey: "a", shown: "abc" },
  { before: "abc", latest: "", isHeld: false, openKey: "c", shown: "C" },
  { before: "abc", latest: "bc", isHeld: false, openKey: "b", shown: "bc" },
  { before: "abc", latest: "xabyc", isHeld: false, openKey: "b", shown: "xabyc" },
  { before: "", latest: "ab", isHeld: true, openKey: "z", shown: "ab" },
])(
  "$before, then $latest, held $isHeld with $openKey open, shows $shown",
  ({ before, latest, shown, ...how }) => {
    const result = steadyRows(rows(before), rows(latest), how);
    expect(result.map(({ key, hasLeft }) => (hasLeft ? key.toUpperCase() : key)).join("")).toBe(shown);
  },
);

test.each([
  [0.2, "1 min"],
  [-89, "89 min"],
  [90, "2 h"],
  [47 * 60, "47 h"],
  [48 * 60, "2 days"],
])("%d minutes are “%s”", (minutes, words) => {
  expect(lengthInWords(minutes * 60_000)).toBe(words);
});

test("a time that a fast clock puts in the future was just now", () => {
  expect(agoInWords(new Date(5000), new Date(0))).toBe("just now");
});

test("a group keeps its colour from chart to chart, and no two in one chart share one", () => {
  const palette = new Map();
  const [jonas, mei] = coloursOf(["Jonas", "Mei"], palette);
  expect(coloursOf(["Ada", "Mei", "Jonas"], palette).slice(1)).toEqual([mei, jonas]);
  coloursOf([..."abcdefgh"], palette);
  expect(new Set(coloursOf(["h", "Jonas", "z", "Mei"], palette)).size).toBe(4);
});

test.each([
  { ids: ["1"], chosen: undefined, to: "1" },
  { ids: ["1", "2"], chosen: undefined, to: undefined },
  { ids: ["1", "2"], chosen: "2", to: "2" },
  { ids: ["1", "2"], chosen: "all", to: "all" },
  { ids: ["2"], chosen: "all", to: "2" },
  { ids: ["2"], chosen: "1", to: undefined },
])("with the recipients $ids, a reply meant for $chosen goes to $to", ({ ids, chosen, to }) => {
  expect(recipientOf({ recipients: ids.map((id) => ({ id })) }, chosen)).toBe(to);
});
