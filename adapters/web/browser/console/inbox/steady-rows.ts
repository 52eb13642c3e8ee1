export interface Shown<Row> {
  key: string;
  row: Row;
  /** It no longer belongs in this list. */
  hasLeft: boolean;
}

export interface Steadying {
  /** The pointer is on the list, so no row may move. */
  isHeld: boolean;
  /** The open row keeps its place, so that "next" is what stood below it. */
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
  return latest.filter(({ key }) => key !== openKey).toSpliced(place, 0, renewed(open));
}
