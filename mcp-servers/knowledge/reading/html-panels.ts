import type { Element, ElementContent, Parents, RootContent } from "hast";
import { isFurniture, isHidden, opensPopup } from "./furniture.ts";

/** Bootstrap, MkDocs and Sphinx mark their tabs with classes, and often with no roles. */
const PANEL_CLASS = /^(?:tab-pane|tabbed-block|tabbed-content|sd-tab-content)$/;
const LABELS_CLASS = /^(?:tabbed-labels|tabbed-set|sd-tab-set)$/;
const TAB_TOGGLE = /^(?:tab|pill|list)$/;
const HEADING = /^h[1-6]$/;
const WORD = /[\p{L}\p{N}]/u;

export interface Panels {
  /** Each panel, with the element that names it. */
  labels: Map<Element, Element | undefined>;
  /** The tabs and buttons that open them. */
  controls: Set<Element>;
}

/** A row of tabs, and the panels that have followed it. */
interface TabSet {
  tabs: Element[];
  panels: Element[];
}

interface Place {
  /** A panel has its own, so that nested tabs are counted apart. */
  sets: TabSet[];
  ancestors: Parents[];
  insideContent: boolean;
  insideFurniture: boolean;
}

function hasClass(node: Parents | ElementContent | undefined, name: RegExp): boolean {
  return node?.type === "element" && [node.properties.className].flat().some((one) => name.test(String(one)));
}

function wordsIn(node: ElementContent, skips: (element: Element) => boolean): string {
  if (node.type !== "element") return node.type === "text" ? node.value : "";
  return node.children
    .map((child) => (child.type === "element" && skips(child) ? "" : wordsIn(child, skips)))
    .join("");
}

/** Without the icons beside it. */
export function labelText(label: Element): string {
  const isIcon = (one: Element): boolean =>
    one.tagName === "svg" || one.properties.ariaHidden === "true" || isHidden(one);
  return wordsIn(label, isIcon).trim() || String(label.properties.ariaLabel ?? "");
}

export function isHeading(node: Parents): node is Element {
  return node.type === "element" && HEADING.test(node.tagName);
}

function toggleOf({ properties }: Element): string {
  return String(properties.dataBsToggle ?? properties.dataToggle);
}

function isTab(element: Element, parent: Parents | undefined): boolean {
  if (String(element.properties.role) === "tab" || TAB_TOGGLE.test(toggleOf(element))) return true;
  return element.tagName === "label" && hasClass(parent, LABELS_CLASS);
}

function isTabPanel(element: Element): boolean {
  if (String(element.properties.role) === "tabpanel") return true;
  return hasClass(element, PANEL_CLASS) && !element.children.some((child) => hasClass(child, PANEL_CLASS));
}

function unfolds(element: Element): boolean {
  const { properties } = element;
  if (opensPopup(properties) || String(properties.role) === "combobox") return false;
  return properties.ariaExpanded !== undefined || toggleOf(element) === "collapse";
}

/** A menu folds just as an answer does, but has no words beside its links and buttons. */
function isMenu(element: Element): boolean {
  const isChoice = (one: Element): boolean =>
    one.tagName === "a" || one.tagName === "button" || isFurniture(one, true);
  return !WORD.test(wordsIn(element, isChoice));
}

function targetsOf({ properties }: Element): string[] {
  const { ariaControls = [], dataBsTarget, dataTarget, href } = properties;
  const linked = /^#(.+)/.exec(String(dataBsTarget ?? dataTarget ?? href))?.[1];
  return [ariaControls, linked ?? []].flat().map(String);
}

function isContent(node: RootContent): boolean {
  return node.type === "element" || (node.type === "text" && node.value.trim() !== "");
}

/** What a button that names no target unfolds: the element after it, or after its wrappers. */
function regionAfter(control: Element, ancestors: Parents[]): Element | undefined {
  let inner: Parents = control;
  for (const parent of ancestors.toReversed()) {
    const siblings: RootContent[] = parent.children;
    const [first, last] = [siblings.find(isContent), siblings.findLast(isContent)];
    if (first !== last && !isHeading(parent)) {
      const next = siblings.slice(siblings.indexOf(inner as Element) + 1).find(isContent);
      if (next?.type !== "element") return undefined;
      const isPair = first === inner && last === next;
      return isPair || next.properties.hidden || isHidden(next) ? next : undefined;
    }
    inner = parent;
  }
  return undefined;
}

/** Docusaurus gives no ids, and of lazy tabs it renders only the selected one. */
function tabByOrder({ tabs, panels }: TabSet, index: number): Element | undefined {
  if (tabs.length === panels.length) return tabs[index];
  return panels.length === 1 ? tabs.find(({ properties }) => properties.ariaSelected === "true") : undefined;
}

/** The panels of a page's tabs and accordions, whether open or closed. */
export function findPanels(content: Parents, insideContent: boolean): Panels {
  const found: Panels = { labels: new Map(), controls: new Set() };
  const allSets: TabSet[] = [];
  // Both are filled in the page's order, so that an id that is used twice means the nearer element.
  const byId = new Map<string, Element>();
  const openers = new Map<string | Element, { label: Element; isTab: boolean }>();

  function noteTab(tab: Element, { sets }: Place): void {
    if (sets.at(-1)?.panels.length !== 0) startSet(sets);
    sets.at(-1)?.tabs.push(tab);
    for (const id of targetsOf(tab)) openers.set(id, { label: tab, isTab: true });
  }

  function startSet(sets: TabSet[]): void {
    const set: TabSet = { tabs: [], panels: [] };
    sets.push(set);
    allSets.push(set);
  }

  function noteFold(control: Element, { ancestors }: Place): void {
    const label = ancestors.findLast(isHeading) ?? control;
    const ids = targetsOf(control);
    for (const target of ids.length > 0 ? ids : [regionAfter(control, ancestors)])
      if (target) openers.set(target, { label, isTab: false });
  }

  function notePanel(element: Element, { sets }: Place): void {
    if (element.tagName === "details") {
      const summary = element.children.find(
        (one): one is Element => "tagName" in one && one.tagName === "summary",
      );
      found.labels.set(element, summary);
      return;
    }
    const id = String(element.properties.id ?? "");
    const opener = openers.get(element) ?? openers.get(id);
    openers.delete(id);
    const named = byId.get(String([element.properties.ariaLabelledBy].flat()[0]));
    const label = [opener?.label, named].find((one) => one && WORD.test(labelText(one)));
    if (opener?.isTab || isTabPanel(element)) sets.at(-1)?.panels.push(element);
    else if (!opener || !label || isMenu(element)) return;
    found.labels.set(element, label);
    if (label) found.controls.add(label);
  }

  function visit(element: Element, place: Place): void {
    const { tagName, properties } = element;
    if (!place.insideFurniture) notePanel(element, place);
    if (properties.id) byId.set(String(properties.id), element);
    if (String(properties.role) === "tablist") startSet(place.sets);
    // Tabs often stand in a `nav`. Any other button there opens a menu.
    if (isTab(element, place.ancestors.at(-1))) noteTab(element, place);
    else if (unfolds(element) && !place.insideFurniture) noteFold(element, place);
    visitChildren(element, {
      ...place,
      sets: found.labels.has(element) ? [] : place.sets,
      insideContent: place.insideContent || tagName === "article",
      insideFurniture: place.insideFurniture || isFurniture(element, place.insideContent),
    });
  }

  function visitChildren(parent: Parents, place: Place): void {
    place.ancestors.push(parent);
    for (const child of parent.children) if (child.type === "element") visit(child, place);
    place.ancestors.pop();
  }

  visitChildren(content, { sets: [], ancestors: [], insideContent, insideFurniture: false });
  for (const set of allSets.filter(({ panels }) => panels.length > 0)) {
    for (const tab of set.tabs) found.controls.add(tab);
    for (const [index, panel] of set.panels.entries())
      found.labels.set(panel, found.labels.get(panel) ?? tabByOrder(set, index));
  }
  return found;
}
