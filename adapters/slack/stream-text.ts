const ZERO_WIDTH_SPACE = "\u200B";
/** The start of a link's address, while it is too short to tell its scheme. */
const UNDECIDED_LINK = /(?<=\])\([^\s)]{0,7}$/;
/** Just inside a Slack token, a bare mention, an image, a link's definition, or a link that is not to the web. */
const INSIDE_MARKUP = /(?<=<|(?:^|\W)@)|(?<=!)(?=\[)|(?<=\])(?=:|\((?!https?:\/\/|mailto:))/gi;

/**
 * Markdown for a stream, with no mention, image or unsafe link. What was sent cannot be taken back, so the result for
 * a text always begins with the result for any start of it. Parsing could not promise that. The markup is broken up
 * with a space that has no width, which also works inside code, and which the finished message no longer holds.
 */
export function streamText(markdown: string): string {
  return markdown.replace(UNDECIDED_LINK, "").replace(INSIDE_MARKUP, ZERO_WIDTH_SPACE);
}
