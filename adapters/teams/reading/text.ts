const TAG =
  /<(\/?)(at|p|br|div|span|a|b|i|u|s|strong|em|strike|code|codeblock|pre|ul|ol|li|h\d|table|thead|tbody|tr|td|th|img|emoji|blockquote|quoted|attachment)((?:\s[^<>]{0,4000})?\/?)>/gi;
/** Words with no values, as in "a <b and c> d", are not attributes. */
const ATTRIBUTES = /^(?:\s+(?:itemscope|[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"']+)))*\s*\/?$/;
const NEEDS_NO_END = ["br", "img", "emoji", "quoted", "attachment"];
const OWN_AMPERSAND = /&(?!#?\w{1,32};)/g;

/** Where the tags that Teams wrote begin. It closes each one that it opens. */
function tagsIn(text: string): Set<number> {
  const tags = new Set<number>();
  const open = new Map<string, number[]>();
  for (const { index, 1: slash, 2: tag = "", 3: attributes = "" } of text.matchAll(TAG)) {
    if (!ATTRIBUTES.test(attributes)) continue;
    const name = tag.toLowerCase();
    const starts = open.get(name) ?? [];
    open.set(name, starts);
    if (NEEDS_NO_END.includes(name) || attributes.endsWith("/")) {
      tags.add(index);
    } else if (slash) {
      const start = starts.pop();
      if (start !== undefined) tags.add(start).add(index);
    } else {
      starts.push(index);
    }
  }
  return tags;
}

/** An activity's `text` is plain words with some of Teams' tags among them. Any other "<" is the person's own. */
export function asHtml(given: string): string {
  const text = given.replace(OWN_AMPERSAND, "&amp;");
  const tags = tagsIn(text);
  return text
    .replace(/</g, (bracket, index) => (tags.has(index) ? bracket : "&lt;"))
    .replace(/\r?\n/g, "<br>");
}
