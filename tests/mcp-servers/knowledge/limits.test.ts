import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { readPageWithinLimits } from "../../../mcp-servers/knowledge/reading/page-reader.ts";
import { pdfOf } from "./support.ts";

const page = (format, content) => ({ path: "page", format, bytes: Buffer.from(content) });

test("a page that takes too much time or memory fails alone, with the limit", {
  tags: ["long"],
}, async () => {
  // The stream is inflated into a buffer, which no limit on the heap would notice.
  const inflating = pdfOf(
    deflateSync(deflateSync(Buffer.alloc(300e6, " "), { level: 1 })),
    "/FlateDecode /FlateDecode",
  );
  const outcomes = await Promise.allSettled([
    readPageWithinLimits(page("html", `${"<b>".repeat(9000)}deep`)),
    readPageWithinLimits(page("markdown", `\`\`\`${"a".repeat(50_000)}\n${"word\n".repeat(20_000)}`)),
    ...["- - - ", "*a_ ", "<!-- "].map((marks) =>
      readPageWithinLimits(page("markdown", `${marks.repeat(150_000)}end`), { seconds: 0.2, megabytes: 700 }),
    ),
    readPageWithinLimits(page("pdf", inflating), { seconds: 30, megabytes: 400 }),
    readPageWithinLimits(page("text", "We open at nine.")),
  ]);
  expect(outcomes.map(({ reason, value }) => reason?.message ?? value.passages[0].text)).toEqual([
    "it is nested too deeply",
    "it gives more than 3 million characters",
    ...Array(3).fill("reading it takes more than the limit of 0.2 s"),
    "reading it takes more than the limit of 400 MB of memory",
    "We open at nine.",
  ]);
});
