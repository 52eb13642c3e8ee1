import { LinkifyIt } from "linkify-it";

/** The library knows the countries' endings and the oldest others. */
const NEWER_ENDINGS =
  `app dev help support cloud online site store tech xyz top link page live chat email club blog
  services center click pay money finance digital network global world website space team tools zip`.split(
    /\s+/,
  );
const linkify = new LinkifyIt({ fuzzyLink: true, fuzzyIP: true, urlAuth: true }).tlds(NEWER_ENDINGS, true);

/** What it passes over: other schemes, an address glued to a word, and a host with any ending before a path. */
const OTHER_LINK = /[a-z]{2,20}:\/\/[^\s<>"]+|(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,6}[a-z]{3,20}\/[^\s<>"]+/gi;
const PUNCTUATION_AT_END = /[).,;:!?]{1,10}$/;
/** Addresses hold no spaces, so the library is spared the other words. */
const WORD_WITH_ADDRESS = /\.[\p{L}\d]|:\/\//u;

/** The addresses that a chat client would make links of, and the text without them. */
export function splitLinks(text: string): { links: string[]; rest: string } {
  const links: string[] = [];
  const rest = text.replace(/[^\s。、「」]+/g, (word) => {
    if (!WORD_WITH_ADDRESS.test(word)) return word;
    let left = word;
    for (const { raw } of linkify.match(word) ?? []) {
      links.push(raw);
      left = left.replace(raw, " ");
    }
    return left.replace(OTHER_LINK, (link) => {
      links.push(link.replace(PUNCTUATION_AT_END, ""));
      return " ";
    });
  });
  return { links, rest };
}

/** The same for every way to write one address: with a scheme or bare, a host in capitals, a last slash. */
function addressOf(link: string): string {
  const bare = link.replace(/^(?:https?:\/\/|mailto:)/i, "");
  const url = /^[a-z]+:\/\/|^[/#]/i.test(bare) ? null : URL.parse(`https://${bare}`);
  if (!url) return bare;
  return `${url.username.toLowerCase()}:${url.password}@${url.host}${url.pathname.replace(/\/$/, "")}${url.search}${url.hash}`;
}

/** Those of `links` that `sources` does not hold as a whole address. */
export function unknownLinks(links: string[], sources: string): string[] {
  if (links.length === 0) return [];
  const targets = Array.from(sources.matchAll(/\]\(([^\s()]+)\)/g), ([, target = ""]) => target);
  const known = new Set([...splitLinks(sources).links, ...targets].map(addressOf));
  return links.filter((link) => !known.has(addressOf(link)));
}
