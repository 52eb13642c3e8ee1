import { readAddress } from "../../../adapters/platforms.ts";
import { readDomain } from "../../customers/domain-names.ts";
import { SetupError } from "../../domain/errors.ts";
import { type Address, address } from "../../domain/people.ts";
import { asTag, MOST_TAGS } from "../../tickets/tags.ts";
import { withoutInvisible } from "../damage.ts";
import { LINK_COLUMNS } from "../own-columns.ts";
import type { Cells } from "./cells.ts";

// The cells that hold several values.

/** What a script leaves around a list, as in `["a", "b"]` or `{a,b}`. */
const LIST_MARKS = /[[\]{}"']/g;

export function linksOf(cells: Cells): Address[] {
  return LINK_COLUMNS.flatMap(({ platform, column }) =>
    (cells.code(column)?.match(/[^\s,]{1,254}/g) ?? []).flatMap((id) => {
      try {
        return readAddress(id.startsWith(`${platform}:`) ? id : address(platform, id), column);
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
        return cells.note("warning", `${column} is not an id, and is not linked`, id) ?? [];
      }
    }),
  );
}

export function domainsOf(cells: Cells): string[] {
  const list = cells.code("domains")?.normalize("NFKC").replace(LIST_MARKS, "");
  return (list?.match(/[^\s,;|]+/g) ?? []).flatMap((written) => {
    const reading = readDomain(written);
    if ("domain" in reading) return reading.domain;
    return cells.note("warning", `a value in domains ${reading.problem}, and is left out`, written) ?? [];
  });
}

/** Spaces part them, unless the cell has commas or the like: then a tag may be several words. */
export function tagsOf(cells: Cells): string[] | undefined {
  const list = withoutInvisible(cells.longText("tags") ?? "").replace(LIST_MARKS, "");
  const found = list
    .split(/[,;|]/.test(list) ? /[,;|\n]/ : /\s/)
    .filter((written) => written.trim())
    .flatMap(
      (written) =>
        asTag(written) ??
        cells.note(
          "warning",
          "a tag is not up to 40 letters, digits or hyphens, and is left out",
          written.trim(),
        ) ??
        [],
    );
  const tags = [...new Set(found)];
  if (tags.length > MOST_TAGS)
    cells.note("warning", `it has over ${MOST_TAGS} tags, and the rest are left out`, tags[MOST_TAGS]);
  return tags.length > 0 ? tags.slice(0, MOST_TAGS) : undefined;
}
