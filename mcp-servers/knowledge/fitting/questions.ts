import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { QuestionContext } from "../../../src/domain/help.ts";
import { packagePath } from "../../../src/infra/package-path.ts";
import { type Embedder, unitVector } from "../../../src/models/embedder.ts";
import type { Library } from "../answering/concepts.ts";
import { inThread, threadOf } from "../answering/thread.ts";
import { dimensionOf, embedPages } from "../embedding.ts";
import type { IndexedPage } from "../page.ts";
import { type Meaning, VectorIndex } from "../ranking/vector-index.ts";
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
  /** Null with no embedder. */
  meaning: Meaning | null;
  /** A copy of another, asked with the pages that answer it taken away. */
  isStripped: boolean;
}

type Asked = Pick<Example, "text" | "context" | "pages" | "holds">;

async function pagesOf(folder: string, embedder: Embedder | null): Promise<IndexedPage[]> {
  const own = join(folder, "pages");
  const { pages } = await readSource(existsSync(own) ? own : packagePath("examples", "help-centre"));
  const vectors = embedder && (await embedPages(embedder, await dimensionOf(embedder), pages));
  return pages.map((page) => ({ ...page, internal: false, vectors: vectors?.get(page.path) ?? null }));
}

/** Each as if those before it in its thread had been answered rightly. */
function questionsIn(file: string): Asked[] {
  const threads = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => THREAD.parse(JSON.parse(line)));
  return threads.flatMap((thread) =>
    thread.map(({ text, problem, followUp, pages, holds }, at) => {
      const before = thread.slice(0, at);
      const earlier = before.map((one) => one.text);
      const page = problem ? undefined : before.findLast((one) => one.pages.length > 0)?.pages[0];
      return { text, context: { earlier, page, isFollowUp: followUp, isProblem: problem }, pages, holds };
    }),
  );
}

async function libraryOf(pages: IndexedPage[]): Promise<Library> {
  return { pages, words: await WordIndex.build(pages) };
}

async function meaningOf({ text, context }: Asked, library: Library, embedder: Embedder): Promise<Meaning> {
  const vector = unitVector((await embedder.embed([inThread(text, threadOf(text, context, library))]))[0]);
  return (await VectorIndex.build(library.pages, vector.length)).measure(vector);
}

async function examplesIn(folder: string, embedder: Embedder | null): Promise<Example[]> {
  const centre = basename(folder);
  const whole = await libraryOf(await pagesOf(folder, embedder));
  const examples: Example[] = [];
  const add = async (asked: Asked, library: Library): Promise<void> => {
    const meaning = embedder && (await meaningOf(asked, library, embedder));
    examples.push({ ...asked, centre, library, meaning, isStripped: library !== whole });
  };
  for (const asked of questionsIn(join(folder, "questions.jsonl"))) {
    await add(asked, whole);
    // A page on a neighbouring subject is what embeddings most easily take for an answer.
    if (!embedder || asked.pages.length === 0 || asked.context.page) continue;
    await add(
      { ...asked, pages: [] },
      await libraryOf(whole.pages.filter(({ path }) => !asked.pages.includes(path))),
    );
  }
  return examples;
}

/** Every question about the example help centres. The larger centres, with questions in other words, need an embedder. */
export async function readExamples(embedder: Embedder | null = null): Promise<Example[]> {
  const folders = (embedder ? ["conversations", "help-questions"] : ["conversations"])
    .flatMap((kind) =>
      readdirSync(packagePath("examples", kind)).map((centre) => packagePath("examples", kind, centre)),
    )
    .filter((folder) => existsSync(join(folder, "questions.jsonl")));
  const examples: Example[] = [];
  for (const folder of folders) examples.push(...(await examplesIn(folder, embedder)));
  return examples;
}
