import { parseJson } from "../../domain/text.ts";
import { type JsonObject, objectOf, objectsIn, textOf, withoutNulls } from "./json.ts";

const SENT_IN_PIECES = ["content", "reasoning", "reasoning_content", "refusal", "arguments"];

function addTo(whole: JsonObject, piece: JsonObject): JsonObject {
  const joined = Object.entries(withoutNulls(piece)).map(([name, value]) => {
    if (name === "function") return [name, addTo(objectOf(whole[name]), objectOf(value))];
    const isPiece = SENT_IN_PIECES.includes(name) && typeof value === "string";
    return [name, isPiece ? textOf(whole[name]) + value : whole[name] || value];
  });
  return { ...whole, ...Object.fromEntries(joined) };
}

/** No stream is asked for, but some gateways send one anyway. This is the completion that it adds up to. */
export function joinStream(body: string): JsonObject {
  const events = objectsIn([...body.matchAll(/^data:(.*)/gm)].map(([, data = ""]) => parseJson(data)));
  const failure = events.find(({ error }) => error);
  if (failure) return failure;
  const choices = events.flatMap((event) => objectsIn(event.choices));
  const deltas = choices.map(({ delta }) => objectOf(delta));
  const calls = new Map<unknown, JsonObject>();
  for (const piece of deltas.flatMap(({ tool_calls }) => objectsIn(tool_calls))) {
    const key = piece.index ?? calls.size;
    calls.set(key, addTo(calls.get(key) ?? {}, piece));
  }
  const message = { ...deltas.reduce(addTo, { role: "assistant" }), tool_calls: [...calls.values()] };
  // A stream that stops with no reason was cut short.
  const finish_reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? "length";
  return {
    choices: [{ index: 0, message, finish_reason }],
    usage: events.findLast(({ usage }) => usage)?.usage,
  };
}
