import { expect, test } from "vitest";
import { readChannelFile } from "../../../src/app/transfer/channel-links.ts";
import { testDatabase } from "../../support/servers.ts";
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
