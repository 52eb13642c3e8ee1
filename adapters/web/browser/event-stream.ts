import { createParser } from "eventsource-parser";

/**
 * The JSON events of a response that `fetch` has opened, since `EventSource` can neither send a credential in a header
 * nor tell why it was refused. `onChunk` also hears a keep-alive, which is no event.
 */
export async function* eventsOf<Event>({ body }: Response, onChunk?: () => void): AsyncGenerator<Event> {
  if (!body) return;
  const unread: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => unread.push(data) });
  // Safari cannot loop over a stream with `for await`.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      onChunk?.();
      parser.feed(chunk.value);
      for (const data of unread.splice(0)) yield JSON.parse(data);
    }
  } finally {
    await reader.cancel();
  }
}
