import { maskSecrets } from "../../domain/secrets.ts";
import { cleanText, truncate } from "../../domain/text.ts";
import type { ChatMessage } from "../chat-model.ts";

const MASK = "[…]";
const WORD = /[\p{L}\p{N}_]+/gu;
const SHOWN_LENGTH = 300;
/** A server's own sentence may share a few words with a help page, so a remedy is looked for with only long echoes gone. */
const WORDS_IN_AN_ECHO = { forMatching: 6, forShowing: 3 };
const PRIVATE_SHAPES = [
  /[\w.+%-]+@[\w-]+(?:\.[\w-]+)+/g,
  /\b\d{1,3}(?:\.\d{1,3}){3}\b/g,
  // A key with its middle starred out.
  /[\w-]*\*{3,}[\w-]*/g,
];

function wordsIn(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** An echo is often JSON inside a text. */
function unescaped(text: string): string {
  return text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, " ");
}

/** Each text that was sent, as its words with a space on both sides. */
function sentTexts(messages: ChatMessage[]): string[] {
  return messages
    .flatMap((message) => [
      message.content,
      ...(message.role === "assistant"
        ? (message.toolCalls ?? []).map(({ args }) => JSON.stringify(args))
        : []),
    ])
    .map((text) => ` ${wordsIn(unescaped(text)).join(" ")} `);
}

/** Masks each run of `length` words that was sent, and any shorter text that was sent whole. */
function maskRuns(text: string, sent: string[], length: number): string {
  const words = wordsIn(text);
  const echoed = new Set<number>();
  for (const start of words.keys())
    for (let count = 1; count <= length && start + count <= words.length; count++) {
      const run = ` ${words.slice(start, start + count).join(" ")} `;
      if (!sent.some((one) => (count === length ? one.includes(run) : one === run))) continue;
      for (let at = start; at < start + count; at++) echoed.add(at);
    }
  let at = 0;
  return text.replace(WORD, (word) => (echoed.has(at++) ? MASK : word));
}

/** Masks a single word that was sent if it is quoted, or could be a name or a number. */
function maskWords(text: string, sent: string[]): string {
  return text.replace(WORD, (word, at: number) => {
    const isQuoted = /(?:^|\W)['"`]$/.test(text.slice(Math.max(at - 2, 0), at));
    if (/^[a-z_]+$/.test(word) && !isQuoted) return word;
    // Some scripts have no spaces, so a part of a sentence comes back as one word.
    const sought = /^\w+$/.test(word) ? ` ${word} ` : word;
    return sent.some((one) => one.includes(sought)) ? MASK : word;
  });
}

/** A server's message without long passages of the request, so that a user's words cannot pass for the server's. */
export function withoutEchoes(message: string, messages: ChatMessage[]): string {
  // A message of one word, such as "none", may be a word of the remedy too.
  const sent = sentTexts(messages).filter((text) => text.trim().includes(" "));
  return maskRuns(unescaped(message), sent, WORDS_IN_AN_ECHO.forMatching);
}

/** A server's message, fit for the log and the trace. */
export function maskRefusal(message: string, messages: ChatMessage[], apiKey: string): string {
  const sent = sentTexts(messages);
  // "none" stands in where a server needs no key.
  const keyless = apiKey === "none" ? message : message.replaceAll(apiKey, MASK);
  const shapeless = PRIVATE_SHAPES.reduce(
    (text, shape) => text.replace(shape, MASK),
    maskSecrets(cleanText(unescaped(keyless))),
  );
  const masked = maskWords(maskRuns(shapeless, sent, WORDS_IN_AN_ECHO.forShowing), sent);
  return truncate(
    masked.replace(/\[…\](?:[^\p{L}\p{N}[]*\[…\])+/gu, MASK).replace(/\s+/g, " "),
    SHOWN_LENGTH,
  );
}
