import type { Element } from "hast";

const TAGS = new Set(
  "script style noscript template nav footer svg iframe video audio input select textarea dialog head".split(
    " ",
  ),
);
const ROLES = new Set(
  "navigation banner contentinfo search complementary dialog alertdialog menu menubar listbox".split(" "),
);
const NAME =
  /^(?:(?:site-|page-)?(?:nav|navbar|navigation|sidebar|footer)|breadcrumbs?|toc|table-of-contents|cookie-(?:banner|consent|notice)|dropdown-menu|skip-link|sr-only|hash-link|headerlink)$/i;
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

/** What stands around a page's content, and is never read. */
export function isFurniture({ tagName, properties }: Element, insideContent: boolean): boolean {
  if (TAGS.has(tagName) || ROLES.has(String(properties.role)) || properties.ariaModal === "true") return true;
  // Inside an article these hold its title and its notes.
  if (!insideContent && (tagName === "header" || tagName === "aside")) return true;
  if (opensPopup(properties) && tagName === "button") return true;
  // A button that unfolds something is the question of a list of answers.
  if (tagName === "button") return properties.ariaExpanded === undefined;
  return [properties.className, properties.id].flat().some((name) => NAME.test(String(name)));
}

export function opensPopup({
  ariaHasPopup = "false",
  dataBsToggle,
  dataToggle,
}: Element["properties"]): boolean {
  return (
    ariaHasPopup !== "false" || /^(?:dropdown|modal|offcanvas)$/.test(String(dataBsToggle ?? dataToggle))
  );
}

/** `hidden="until-found"` does not count: it marks text that is meant to be found. */
export function isHidden({ tagName, properties }: Element): boolean {
  if (properties.hidden && properties.hidden !== "until-found") return true;
  // A span that is kept from screen readers is still seen, as a formula or an arrow is.
  if (properties.ariaHidden === "true" && tagName !== "span") return true;
  return HIDING_STYLE.test(String(properties.style ?? ""));
}
