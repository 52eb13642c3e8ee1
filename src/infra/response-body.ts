/** Null when the body is longer than `maxBytes`. The rest of it is then not fetched. */
export async function bodyWithin(
  maxBytes: number,
  response: Response,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Buffer | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return null;
    chunks.push(chunk);
    onChunk?.(chunk);
  }
  return Buffer.concat(chunks);
}
