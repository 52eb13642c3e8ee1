import { expect, test } from "vitest";
import { readChannelFile } from "../../src/transfer/channel-links.ts";
import { testDatabase } from "../support/servers.ts";
import { saved, workbook } from "./support.ts";

test.each([
  [
    "a workbook",
    workbook({
      Links: [
        ["Customer", "Channel"],
        [5, "slack:C1"],
      ],
    }),
  ],
  [
    "a title above a header",
    "Our links, for June\n\nChannel ID;Customer\nslack:C1;dana.whitfield@example.com\n",
  ],
  ["a typed list", "slack:C1   5\n"],
])("channel links are read from %s", async (_kind, content) => {
  const { links } = await readChannelFile((await testDatabase()).db, saved(content), []);
  expect(links).toMatchObject([{ channel: "slack:C1", customer: { id: 5 } }]);
});

test("a pasted cell is read with a warning, and one that has lost its value links nothing", async () => {
  const { db } = await testDatabase();
  const read = (rows) => readChannelFile(db, saved(`channel,customer\n${rows}`), []);
  expect(
    await read("slack:C1\u200b,5\nslack:C2,Dana <mailto:dana.whitfield@example.com>\nslack:C3,5"),
  ).toMatchObject({
    links: ["slack:C1", "slack:C2", "slack:C3"].map((channel) => ({ channel, customer: { id: 5 } })),
    warnings: [expect.stringContaining("line 2"), expect.stringContaining("line 3")],
  });
  await expect(
    read("slack:C1,#N/A\nslack:C2,1.2E+3\n#REF!,5\nslack:C4,dana.whitfield@example.com; bo@example.com"),
  ).rejects.toThrow(
    /2: the customer is a spreadsheet's error.*3: .*rounded.*4: the channel is a.*5: .*Nothing was linked/s,
  );
});
