import { CARD_RULES } from "./masking/cards.ts";
import { CREDENTIAL_RULES } from "./masking/credentials.ts";
import type { Rule } from "./masking/rule.ts";
import { runPaced } from "./pacing.ts";

const RULES = [...CREDENTIAL_RULES, ...CARD_RULES];
const MATCHES_IN_A_STEP = 2000;

function* applyInSteps({ pattern, mask }: Rule, text: string): Generator<void, string> {
  let masked = "";
  let copiedTo = 0;
  let searchFrom = 0;
  for (let matches = 1; ; matches++) {
    // Set each time, because other texts use the pattern between steps.
    pattern.lastIndex = searchFrom;
    const match = pattern.exec(text);
    if (!match) return masked + text.slice(copiedTo);
    const replacement = mask(match);
    searchFrom = match.index + (replacement === null ? 1 : match[0].length);
    if (replacement !== null && replacement !== match[0]) {
      masked += text.slice(copiedTo, match.index) + replacement;
      copiedTo = searchFrom;
    }
    if (matches % MATCHES_IN_A_STEP === 0) yield;
  }
}

function* maskInSteps(text: string): Generator<void, string> {
  let masked = text;
  for (const rule of RULES) {
    masked = yield* applyInSteps(rule, masked);
    yield;
  }
  return masked;
}

/** Hides payment card numbers, passwords in addresses, bearer tokens and well-known kinds of key. */
export function maskSecrets(text: string): string {
  const steps = maskInSteps(text);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** `maskSecrets` for texts that may come to megabytes. It pauses now and then, so that other work can run. */
export async function maskWithPauses(texts: string[]): Promise<string[]> {
  const masked: string[] = [];
  function* steps(): Generator<void> {
    for (const text of texts) masked.push(yield* maskInSteps(text));
  }
  await runPaced(steps());
  return masked;
}
