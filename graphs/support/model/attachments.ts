import type { StoredFile } from "../../../src/domain/message.ts";
import { cleanText, head } from "../../../src/domain/text.ts";
import { decodeText } from "../../../src/infra/decoding.ts";
import type { TurnContext } from "../state.ts";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/webp", "image/gif"];
const MOST_FILES = 4;
/** A log says what ran at its start, and what went wrong at its end. */
const READ_AT_START = 1500;
const READ_AT_END = 4500;

function textOf({ name, mimeType, bytes }: StoredFile): { name: string; text: string }[] {
  const text = /^image\/|pdf$/.test(mimeType) ? "" : decodeText(bytes);
  if (!text.trim() || text.includes("\0")) return [];
  const isShort = text.length <= READ_AT_START + READ_AT_END;
  return [
    {
      name,
      text: cleanText(isShort ? text : `${head(text, READ_AT_START)}\n[…]\n${text.slice(-READ_AT_END)}`),
    },
  ];
}

/** The files of a message that a model can read. Their secrets were masked when they were stored. */
export function readableFiles(files: StoredFile[], takesImages: boolean): TurnContext["attached"] {
  return {
    images: takesImages
      ? files.filter(({ mimeType }) => IMAGE_TYPES.includes(mimeType)).slice(0, MOST_FILES)
      : [],
    texts: files.slice(0, MOST_FILES).flatMap(textOf),
  };
}
