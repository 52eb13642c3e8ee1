import { setTimeout as sleep } from "node:timers/promises";
import { respond } from "./servers.ts";

/** A step for the fake model that takes `ms` to write. */
export function slowly(ms, text, step = {}) {
  return { text, beforeWord: (_index, count) => sleep(ms / count), ...step };
}

/**
 * A step that gets no further than the first word of its second sentence until `hold` opens. Meanwhile it writes a
 * character that the client drops, since only a model that keeps writing is streamed.
 */
export function pausingAfterFirstSentence(text, hold, step = {}) {
  const pauseAt = text.split(/(?<=\.) /)[0].split(" ").length + 1;
  async function beforeWord(index, _count, write) {
    if (index !== pauseAt) return;
    const opened = hold.wait().then(() => true);
    while (!(await Promise.race([opened, sleep(100)]))) write("\u0007");
  }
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
    if (beforeWord) await beforeWord(index, words.length, (extra) => sendDelta({ content: extra }));
    sendDelta({ content: word });
  }
  if (!request.stream) return respond(response, 200, completion);
  for (const piece of tool_calls.flatMap(piecesOfCall)) sendDelta({ tool_calls: [piece] });
  sendDelta({}, choices[0].finish_reason);
  if (request.stream_options?.include_usage) send({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}
