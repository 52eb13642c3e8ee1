/** Apostrophes before the sign count too, so that a value which starts with one comes back as it was. */
const FORMULA = /^['\s]*[=+\-@＝＋－＠]|^'*[\t\r]/;

/** An apostrophe makes a spreadsheet show a cell instead of running it. */
export function guardFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
