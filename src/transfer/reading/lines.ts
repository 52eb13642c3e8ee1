/** Unlike `readline`, it gives up on an endless line instead of holding it in memory. */
export async function* linesOf(
  chunks: AsyncIterable<string>,
  maxLength: number,
  tooLong: (line: number) => Error,
  lineEnd = "\n",
): AsyncGenerator<{ line: number; text: string }> {
  let line = 1;
  let rest = "";
  for await (const chunk of chunks) {
    const pieces = chunk.split(lineEnd);
    for (const [index, piece] of pieces.entries()) {
      rest += piece;
      if (rest.length > maxLength) throw tooLong(line);
      if (index === pieces.length - 1) break;
      yield { line: line++, text: rest };
      rest = "";
    }
  }
  if (rest) yield { line, text: rest };
}
