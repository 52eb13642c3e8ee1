export interface Shown<Row> {
  key: string;
  row: Row;
  /** It no longer belongs in this list. */
  hasLeft: boolean;
}

export interface Steadying {
  /** The pointer is on the list, so no row may move. */
  isHeld: boolean;
  /** The open row keeps its neighbours, so that "next" is what stood below it. */
  openKey: string | undefined;
}

/** What a list shows once `latest` has been loaded, given what it showed before. */
export function steadyRows<Row>(
  before: Shown<Row>[],
  latest: Shown<Row>[],
  { isHeld, openKey }: Steadying,
): Shown<Row>[] {
  const renewed = (old: Shown<Row>): Shown<Row> =>
    latest.find(({ key }) => key === old.key) ?? { ...old, hasLeft: true };
  if (isHeld) {
    const added = latest.filter(({ key }) => !before.some((old) => old.key === key));
    return [...before.map(renewed), ...added];
  }
  const place = before.findIndex(({ key }) => key === openKey);
  const open = before[place];
  if (!open) return latest;
  const others = latest.filter(({ key }) => key !== openKey);
  const stoodBelow = (row: Shown<Row>): boolean => before.slice(place + 1).some(({ key }) => key === row.key);
  const stoodAbove = (row: Shown<Row>): boolean => before.slice(0, place).some(({ key }) => key === row.key);
  // It goes where it now belongs, if that is between its old neighbours.
  const last = others.some(stoodBelow) ? others.findIndex(stoodBelow) : others.length;
  const first = others.slice(0, last).findLastIndex(stoodAbove) + 1;
  const belongs = latest.findIndex(({ key }) => key === openKey);
  return others.toSpliced(Math.min(Math.max(belongs, first), last), 0, renewed(open));
}
