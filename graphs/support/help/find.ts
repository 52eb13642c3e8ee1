import type { Passage } from "../../../src/domain/help.ts";
import { shareOfWords } from "../../../src/domain/problems.ts";
import { isSavedAnswer } from "../../../src/domain/saved-answers.ts";
import { head } from "../../../src/domain/text.ts";
import type { ToolArguments } from "../../../src/domain/tools.ts";
import type { ToolSession } from "../../../src/tools/session.ts";
import type { LookUp } from "../findings.ts";

const QUERY_LENGTH = 1000;
const EARLIER_LENGTH = 300;
const MOST_EARLIER = 5;
/** The share of a question's words that a paragraph must have to be quoted again. */
const WORTH_REPEATING = 0.3;

export interface HelpQuestion {
  /** One question, or one report of a fault. */
  text: string;
  /** The asker's earlier questions here, oldest first. */
  earlier: string[];
  /** The `path` of the page that the bot last quoted. */
  citedPath: string | null;
  /** A hint that it cannot stand alone. */
  leansOnLast: boolean;
  /** Only a page on fixing that very fault answers it. */
  isProblem: boolean;
}

export interface HelpSearch {
  /** What a model is given: the search, and for a follow-up the cited page. */
  lookUps: LookUp[];
  /** What to quote with no model, cut to the part that answers. */
  answer: Passage | null;
  isFromCitedPage: boolean;
}

export function foundAnyAnswer(help: Map<unknown, HelpSearch>): boolean {
  return [...help.values()].some(({ answer }) => answer);
}

/** The passages that a search or the reading of a page returned. None for any other tool. */
export function passagesIn({ tool, result }: LookUp): Passage[] {
  const isHelp = tool === "search_help" || tool === "read_help_page";
  return isHelp && result.success ? (result.data as Passage[]) : [];
}

/** What a search that was sure found, cut to the part that answers. */
export function answerIn(lookUp: LookUp): Passage | null {
  const { result } = lookUp;
  const [best] = passagesIn(lookUp);
  if (!best || !result.success || result.confident !== true) return null;
  return typeof result.excerpt === "string" ? { ...best, text: result.excerpt } : best;
}

function searchArguments({ text, earlier, citedPath, leansOnLast, isProblem }: HelpQuestion): ToolArguments {
  const recent = earlier
    .map((question) => head(question.trim(), EARLIER_LENGTH))
    .filter((question) => question !== "")
    .slice(-MOST_EARLIER);
  return {
    query: head(text, QUERY_LENGTH),
    ...(recent.length > 0 && { earlier: recent }),
    ...(citedPath && { page: citedPath }),
    ...(leansOnLast && { follow_up: true }),
    ...(isProblem && { problem: true }),
  };
}

export async function findHelp(question: HelpQuestion, tools: ToolSession): Promise<HelpSearch> {
  const call = async (tool: string, args: ToolArguments): Promise<LookUp> => ({
    tool,
    args,
    result: await tools.call(tool, args),
  });
  const { citedPath, leansOnLast } = question;
  const search = await call("search_help", searchArguments(question));
  const answer = answerIn(search);
  // A saved answer is given whole each time.
  const isFromCitedPage = answer !== null && answer.path === citedPath && !isSavedAnswer(answer.path);
  const needsPage = citedPath !== null && (leansOnLast || isFromCitedPage);
  const page = needsPage ? [await call("read_help_page", { path: citedPath })] : [];
  return {
    lookUps: [search, ...page.filter(({ result }) => result.success)],
    answer,
    isFromCitedPage,
  };
}

/** A long quotation is not said twice. It is cut to the line with most of the question's words, or null if none has any. */
export function withoutRepeat(passage: Passage, question: string, quoted: string): Passage | null {
  const lines = passage.text.split(/\n+/);
  if (!lines.every((line) => quoted.includes(line.trim()))) return passage;
  const isOneSentence = lines.length === 1 && !/[.!?] /.test(passage.text);
  if (lines.length <= 2)
    return isOneSentence || shareOfWords(question, passage.text) >= WORTH_REPEATING ? passage : null;
  const statements = lines.filter((line) => !/(?::|\*\*)$/.test(line));
  const shares = statements.map((line) => shareOfWords(question, line));
  const best = Math.max(0, ...shares);
  const text = statements
    .filter((_, at) => shares[at] === best)
    .slice(0, 2)
    .join("\n\n");
  return best > 0 ? { ...passage, text } : null;
}
