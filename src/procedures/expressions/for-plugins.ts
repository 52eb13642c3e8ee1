import type { ReadPhrase } from "../../tools/plugins/tool-settings.ts";
import { Expression } from "./expression.ts";
import { TextPhrase } from "./phrase.ts";

/** The policy words a plug-in's write with the same phrases as a procedure does. */
export const readPhrase: ReadPhrase = (written) => {
  const phrase = new TextPhrase(written);
  const paths = phrase.expressions.flatMap((expression) => expression.paths);
  const isShown = (name: string): boolean =>
    phrase.expressions.some((expression) => expression.shows(new Expression(name)));
  return { phrase, paths, shown: paths.map(([name]) => name).filter(isShown) };
};
