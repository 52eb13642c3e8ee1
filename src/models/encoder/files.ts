import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";

/** The names that the usual exporters give, best first. Eight-bit weights take a quarter of the memory. */
const GRAPHS = [
  "model_quint8_avx2.onnx",
  "model_quantized.onnx",
  "model_uint8.onnx",
  "model_int8.onnx",
  "model.onnx",
];
export const TOKENIZER = "tokenizer.json";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const POOLING = "1_Pooling/config.json";

export interface ModelFiles {
  folder: string;
  /** The ONNX file, under `folder`. */
  graph: string;
  /** Of all that decides a vector. */
  checksum: string;
}

/** The files that an encoder is run from, the ONNX file first. */
export function neededFiles(has: (path: string) => boolean, where = "it"): [string, ...string[]] {
  const graph = GRAPHS.flatMap((name) => [`onnx/${name}`, name]).find(has);
  if (!graph) throw new Error(`${where} has no ONNX file, such as onnx/model.onnx`);
  if (!has(TOKENIZER)) throw new Error(`${where} has no ${TOKENIZER}`);
  return [graph, TOKENIZER, ...[TOKENIZER_CONFIG, POOLING].filter(has)];
}

export async function checksumOf(files: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const file of files) for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}

export async function filesIn(folder: string): Promise<ModelFiles> {
  if (!existsSync(folder))
    throw new Error("there is no such folder. DESKHAND_ENCODER takes off, on, OWNER/MODEL or a folder");
  const paths = neededFiles((path) => existsSync(join(folder, path)));
  return { folder, graph: paths[0], checksum: await checksumOf(paths.map((path) => join(folder, path))) };
}
