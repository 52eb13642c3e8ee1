import { cleanText } from "../../../src/domain/text.ts";
import type { Document } from "./formats.ts";

const MAX_PDF_PAGES = 500;

export function readPlainText(text: string): Document {
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => paragraph.trim().replace(/^[ \t]+/gm, ""));
  return {
    tree: {
      type: "root",
      children: paragraphs.map((value) => ({ type: "paragraph", children: [{ type: "text", value }] })),
    },
  };
}

/** A PDF has lines but no paragraphs. A line that ends a sentence is taken to end one. */
function joinLines(page: string): string {
  return page.replace(/([.!?:。])\n/g, "$1\n\n").replace(/(?<!\n)\n(?=\p{Ll})/gu, " ");
}

export async function readPdf(bytes: Buffer): Promise<Document> {
  // Loaded on demand, because it is large and most help centres have no PDF.
  const { extractText, getDocumentProxy, getMeta } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > MAX_PDF_PAGES) throw new Error(`it has more than ${MAX_PDF_PAGES} pages`);
    const { text } = await extractText(pdf);
    const { info } = await getMeta(pdf);
    const title = typeof info.Title === "string" ? info.Title.trim() : "";
    return { ...readPlainText(cleanText(text.map(joinLines).join("\n\n"))), title: title || undefined };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
