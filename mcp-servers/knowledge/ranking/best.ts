/** The positions of the `count` highest positive scores, best first. */
export function bestPositions(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let floor = 0;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] ?? 0;
    if (score <= floor) continue;
    best.splice(best.findLastIndex((other) => (scores[other] ?? 0) >= score) + 1, 0, position);
    if (best.length <= count) continue;
    best.pop();
    floor = scores[best[count - 1] ?? 0] ?? 0;
  }
  return best;
}
