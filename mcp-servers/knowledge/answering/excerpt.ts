import type { PagePassage } from "../page.ts";
import type { Candidate } from "./candidates.ts";
import { asksHow, type Concept, coverage, credit, highest, type Library, telling } from "./concepts.ts";
import { blocksOf, isHeading, isList } from "./parts.ts";

/** What is no longer than this is read at a glance, and is not cut. */
const SHORT = 550;
const SHORT_FOR_TWO = 1000;

/** The passage's blocks, and the steps that follow it under the same heading. */
function blocksWithSteps({ passage, blocks }: Candidate, passages: PagePassage[]): string[] {
  const [own, next] = [passages[passage], passages[passage + 1]];
  const following = next && next.heading === own?.heading ? blocksOf(next.text) : [];
  const steps = following[0] !== undefined && isList(following[0]) ? following.slice(0, 1) : [];
  return blocksOf([...blocks, ...steps].join("\n\n"));
}

/** The part of a passage that answers a question. A list is never cut, nor parted from its lead-in. */
export function excerptOf(concepts: Concept[], candidate: Candidate, { pages }: Library): string {
  const { title, heading, sentences } = candidate;
  const blocks = blocksWithSteps(candidate, pages[candidate.page]?.passages ?? []);
  if (blocks.join("\n\n").length <= SHORT) return blocks.join("\n\n");
  const particular = telling(concepts).filter((concept) => credit(concept, title.terms, heading.terms) === 0);
  const statements = sentences.filter(({ text }) => !isHeading(text));
  const best = highest(statements, ({ terms }) => coverage(particular, terms));
  const wantsSteps = particular.length === 0 && asksHow(concepts);
  const centre = wantsSteps ? Math.max(0, blocks.findIndex(isList)) : (best?.block ?? 0);
  const isIntroduced = (at: number): boolean =>
    isList(blocks[at] ?? "") || /(?::|\*\*)$/.test(blocks[at - 1] ?? "");
  const from = centre > 0 && isIntroduced(centre) ? centre - 1 : centre;
  let to = centre + 1;
  while (to < blocks.length && (isIntroduced(to) || blocks.slice(from, to + 1).join("").length <= SHORT))
    to++;
  return blocks.slice(from, to).join("\n\n");
}

/** Two passages of one page, in its order and under their headings. Null when that is too much to read. */
export function joinIfShort(candidates: [Candidate, Candidate], { pages }: Library): string | null {
  const text = candidates
    .toSorted((a, b) => a.passage - b.passage)
    .flatMap(({ page, passage, blocks }) => {
      const heading = pages[page]?.passages[passage]?.heading;
      return heading ? [`**${heading}**`, ...blocks] : blocks;
    })
    .join("\n\n");
  return text.length <= SHORT_FOR_TWO ? text : null;
}
