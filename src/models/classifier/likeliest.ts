export function likeliest<Label extends string>(chances: Record<Label, number>): Label {
  return (Object.keys(chances) as Label[]).reduce((best, one) => (chances[one] > chances[best] ? one : best));
}
