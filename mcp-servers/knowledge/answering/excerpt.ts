import type { PagePassage } from "../page.ts";
import type { Fit } from "./alone.ts";
import type { Candidate } from "./candidates.ts";
import { asksHow, coverage, credit, highest, type Library, telling } from "./concepts.ts";
import { blocksOf, isList } from "./parts.ts";

/** What is no longer than this is read at a glance, and is not cut. */
const SHORT = 550;

/** The passage's blocks, and the steps that follow it under the same heading. */
function blocksWithSteps({ passage, blocks }: Candidate, passages: PagePassage[]): string[] {
  const [own, next] = [passages[passage], passages[passage + 1]];
  const following = next && next.heading === own?.heading ? blocksOf(next.text) : [];
  const steps = following[0] !== undefined && isList(following[0]) ? following.slice(0, 1) : [];
  return blocksOf([...blocks, ...steps].join("\n\n"));
}

/** The part of a passage that answers a first question. A list is never cut, nor parted from its lead-in. */
export function excerptOf({ concepts, candidate }: Fit, { pages }: Library): string {
  const { title, heading, sentences } = candidate;
  const blocks = blocksWithSteps(candidate, pages[candidate.page]?.passages ?? []);
  if (blocks.join("\n\n").length <= SHORT) return blocks.join("\n\n");
  const particular = telling(concepts).filter((concept) => credit(concept, title.terms, heading.terms) === 0);
  const best = highest(sentences, ({ terms }) => coverage(particular, terms));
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
