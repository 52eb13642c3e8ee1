/** @module-tag long */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { STRANGER } from "../../../graphs/support/memory.ts";
import { skim } from "../../../graphs/support/understand/read.ts";
import { replaceDemoPages } from "../../../src/demo/seed.ts";
import { findAct, NO_CONTEXT } from "../../../src/domain/acts.ts";
import { readCases } from "../../../src/eval/cases.ts";
import { playConversation } from "../../../src/eval/conversations.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { loadClassifier } from "../../../src/models/intents/classifier.ts";
import { outsideData } from "../../support/outside-data.ts";
import { terminalWorld } from "../../support/world.ts";

describe.each(["scheduling", "shop", "payments", "hosting"])(
  "the example conversations of %s",
  (business) => {
    const folder = packagePath("examples", "conversations", business);

    test.each(readCases(join(folder, "conversations.jsonl")))(
      "line $line goes as expected",
      async (conversation) => {
        const world = await terminalWorld();
        if (business !== "scheduling") await replaceDemoPages(world.db, join(folder, "pages"), null);
        expect((await playConversation(world.chat, conversation)).faults).toEqual([]);
      },
    );
  },
);

const openers = outsideData("openers/messages.jsonl");

test.skipIf(!openers)(
  "of real first messages about a product, few call a lead or are taken for the asker's own records",
  () => {
    const classifier = loadClassifier();
    const readings = readFileSync(openers, "utf8")
      .trim()
      .split("\n")
      .map((line) => skim(JSON.parse(line), { ...NO_CONTEXT, about: STRANGER }, classifier));
    const share = (counts) => readings.filter(counts).length / readings.length;
    expect(
      share(
        ({ acts, isUrgent }) =>
          findAct(acts, "dispute", "sensitive", "want_person") || (isUrgent && findAct(acts, "report")),
      ),
    ).toBeLessThanOrEqual(0.04);
    expect(
      share(({ acts }) => findAct(acts, "look_up", "change", "chase", "ask_ticket")),
    ).toBeLessThanOrEqual(0.04);
  },
);
