import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { errorText, head } from "../../../domain/text.ts";
import { POOLING, TOKENIZER, TOKENIZER_CONFIG } from "../files.ts";
import { WEIGHTS_NAME, withoutWeights } from "./onnx-weights.ts";

/** Time grows with length, and the start of a passage says what it is about. */
const MAX_TOKENS = 192;
/** More than fit in that many tokens. */
const MAX_CHARACTERS = 2000;

/** More threads would each take memory, and cores that the bot needs. */
env.wasm.numThreads = Math.min(2, availableParallelism());

async function named<Result>(file: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    throw new Error(`${file} is damaged, or of a kind that cannot be run (${errorText(error)})`);
  }
}

function readJson(folder: string, file: string): Promise<Record<string, unknown>> {
  const path = join(folder, file);
  return named(file, () => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {}));
}

function openGraph(path: string): Promise<InferenceSession> {
  const file = readFileSync(path);
  return InferenceSession.create(withoutWeights(file), {
    externalData: [{ path: WEIGHTS_NAME, data: file }],
  });
}

async function openTokenizer(folder: string): Promise<Tokenizer> {
  const [tokens, config] = [await readJson(folder, TOKENIZER), await readJson(folder, TOKENIZER_CONFIG)];
  return named(TOKENIZER, () => new Tokenizer(tokens, config));
}

/** The mean of the first `count` rows. */
function meanOf(values: Float32Array, count: number, width: number): number[] {
  return Array.from({ length: width }, (_, column) => {
    let sum = 0;
    for (let row = 0; row < count; row++) sum += values[row * width + column] ?? 0;
    return sum / count;
  });
}

/** Loads a sentence encoder, and returns what turns a text into its vector. */
export async function loadModel(folder: string, graph: string): Promise<(text: string) => Promise<number[]>> {
  const session = await named(graph, () => openGraph(join(folder, graph)));
  const tokenizer = await openTokenizer(folder);
  const usesFirstToken = (await readJson(folder, POOLING)).pooling_mode_cls_token === true;
  const output = session.outputNames.includes("sentence_embedding")
    ? "sentence_embedding"
    : (session.outputNames[0] ?? "");
  if (output === "logits") throw new Error("it is a classifier or a chat model, and not a sentence encoder");

  return async (text) => {
    const all: number[] = tokenizer.encode(head(text, MAX_CHARACTERS)).ids;
    // The last token marks the end.
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const inputs: Record<string, number[]> = {
      input_ids: ids,
      attention_mask: ids.map(() => 1),
      token_type_ids: ids.map(() => 0),
      position_ids: [...ids.keys()],
    };
    const feeds = session.inputNames.map((name) => [
      name,
      new Tensor("int64", inputs[name] ?? [], [1, ids.length]),
    ]);
    const { data, dims } = (await session.run(Object.fromEntries(feeds), [output]))[output] as Tensor;
    const isPooled = usesFirstToken || dims.length === 2;
    return meanOf(data as Float32Array, isPooled ? 1 : ids.length, dims.at(-1) ?? 0);
  };
}
