export interface PagePassage {
  heading: string | null;
  /** Markdown. */
  text: string;
}

export interface HelpPage {
  /** Relative to the synced folder, or the page's address. */
  path: string;
  title: string;
  /** The author's summary and keywords: searched, never quoted. */
  description: string;
  url: string | null;
  passages: PagePassage[];
}

export function charactersIn({ url, passages }: HelpPage): number {
  return passages.reduce((sum, { text }) => sum + text.length, url?.length ?? 0);
}

/** Markdown without the targets of its links, which are not what a passage says. */
export function withoutAddresses(markdown: string): string {
  return markdown.replace(/\]\(\S+\)/g, "]");
}

/** One unit vector for each passage of a page, end to end. */
export interface PageVectors {
  model: string;
  dimension: number;
  values: Float32Array;
}

export interface IndexedPage extends HelpPage {
  internal: boolean;
  vectors: PageVectors | null;
}

export interface FailedPage {
  /** Ends in a slash when a whole folder could not be read. */
  path: string;
  reason: string;
}
