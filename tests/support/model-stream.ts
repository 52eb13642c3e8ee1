import { setTimeout as sleep } from "node:timers/promises";
import { respond } from "./servers.ts";

/** A step for the fake model that takes `ms` to write. */
export function slowly(ms, text, step = {}) {
  return { text, beforeWord: (_word, _index, count) => sleep(ms / count), ...step };
}

/** A step that has been writing for long enough to be streamed when its second sentence begins, and then waits for `hold`. */
export function pausingAfterFirstSentence(text, hold, step = {}) {
  const second = text.split(/(?<=\.) /)[0].split(" ").length;
  const beforeWord = (_word, index) => (index === second ? sleep(850) : index === second + 1 && hold.wait());
  return { text, beforeWord, ...step };
}

/** As OpenAI sends a call: its name first, and then its arguments in pieces. */
function piecesOfCall({ function: { name, arguments: args }, ...call }, index) {
  const half = Math.floor(args.length / 2);
  return [
    { index, ...call, function: { name, arguments: "" } },
    ...[args.slice(0, half), args.slice(half)].map((piece) => ({ index, function: { arguments: piece } })),
  ];
}

/** Answers with a completion, as a stream if one was asked for. Either way it takes the time that its words do. */
export async function writeCompletion(response, request, completion, beforeWord) {
  const { choices, usage, ...envelope } = completion;
  const { content, tool_calls = [], ...rest } = choices[0].message;
  const send = (fields) => {
    if (request.stream)
      response.write(
        `data: ${JSON.stringify({ ...envelope, object: "chat.completion.chunk", ...fields })}\n\n`,
      );
  };
  const sendDelta = (delta, finish_reason = null) => send({ choices: [{ index: 0, delta, finish_reason }] });

  if (request.stream) response.writeHead(200, { "content-type": "text/event-stream" });
  sendDelta(rest);
  const words = typeof content === "string" ? content.split(/(?<=\S)(?=\s)/) : [content];
  for (const [index, word] of words.entries()) {
    if (beforeWord) await beforeWord(word, index, words.length);
    sendDelta({ content: word });
  }
  if (!request.stream) return respond(response, 200, completion);
  for (const piece of tool_calls.flatMap(piecesOfCall)) sendDelta({ tool_calls: [piece] });
  sendDelta({}, choices[0].finish_reason);
  if (request.stream_options?.include_usage) send({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}
