/** The reader has a finger and no pointer. */
export function isTouch(): boolean {
  return matchMedia("(hover: none)").matches;
}
