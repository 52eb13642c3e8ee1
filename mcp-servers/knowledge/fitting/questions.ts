import { existsSync, readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import type { QuestionContext } from "../../../src/domain/help.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import type { Library } from "../answering/concepts.ts";
import { WordIndex } from "../ranking/word-index.ts";
import { readSource } from "../sources/read-source.ts";

/** A line of `questions.jsonl` is one thread. The questions and their labels are model-written. */
const THREAD = z.array(
  z.strictObject({
    text: z.string(),
    problem: z.boolean().optional(),
    followUp: z.boolean().optional(),
    /** Any of these answers it. Empty when none does. */
    pages: z.array(z.string()),
    /** Words that the quoted answer must hold. */
    holds: z.string().default(""),
  }),
);

export interface Example {
  centre: string;
  library: Library;
  text: string;
  context: QuestionContext;
  pages: string[];
  holds: string;
}

async function libraryOf(centre: string): Promise<Library> {
  const own = packagePath("examples", "conversations", centre, "pages");
  const source = await readSource(existsSync(own) ? own : packagePath("examples", "help-centre"));
  const pages = source.pages.map((page) => ({ ...page, internal: false, vectors: null }));
  return { pages, words: await WordIndex.build(pages) };
}

/** Every question about the example help centres, each as if those before it had been answered rightly. */
export async function readExamples(): Promise<Example[]> {
  const examples: Example[] = [];
  for (const centre of readdirSync(packagePath("examples", "conversations"))) {
    const file = packagePath("examples", "conversations", centre, "questions.jsonl");
    if (!existsSync(file)) continue;
    const library = await libraryOf(centre);
    for (const line of readFileSync(file, "utf8").trim().split("\n")) {
      const thread = THREAD.parse(JSON.parse(line));
      for (const [at, { text, problem, followUp, pages, holds }] of thread.entries()) {
        const before = thread.slice(0, at);
        const earlier = before.map((one) => one.text);
        const page = problem ? undefined : before.findLast((one) => one.pages.length > 0)?.pages[0];
        const context = { earlier, page, isFollowUp: followUp, isProblem: problem };
        examples.push({ centre, library, text, context, pages, holds });
      }
    }
  }
  return examples;
}
