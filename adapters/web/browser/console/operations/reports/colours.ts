import { COLOURS } from "../../../../../../src/domain/chart-colours.ts";

/** The accent first, and then the colours of the charts in chat. */
export function colourAt(index: number): string {
  return (index > 0 && COLOURS[index]) || "var(--accent)";
}

/** By a group's name, the place of its colour. A page's charts share one, so that a group keeps its colour where it can. */
export type Palette = Map<string, number>;

export function coloursOf(groups: string[], palette: Palette): string[] {
  const taken = new Map<number, string>();
  for (const group of groups) {
    const known = palette.get(group);
    if (known !== undefined && !taken.has(known)) taken.set(known, group);
  }
  return groups.map((group) => {
    const known = palette.get(group);
    if (known !== undefined && taken.get(known) === group) return colourAt(known);
    let place = palette.size % COLOURS.length;
    while (taken.has(place) && taken.size < COLOURS.length) place = (place + 1) % COLOURS.length;
    taken.set(place, group);
    if (known === undefined) palette.set(group, place);
    return colourAt(place);
  });
}
