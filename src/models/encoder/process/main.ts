// The process that runs the encoder. Its arguments are the model's folder and ONNX file, and each message is a text.
import { errorText } from "../../../domain/text.ts";
import type { Answer } from "./messages.ts";
import { loadModel } from "./model.ts";

const [folder = "", graph = ""] = process.argv.slice(2);
// Reading the files leaves a few hundred megabytes of garbage, which an idle process would keep.
const loading = loadModel(folder, graph).finally(() => globalThis.gc?.());
// A failure to load is the answer to the first text.
loading.catch(() => {});

async function answer(text: string): Promise<Answer> {
  try {
    return { vector: await (await loading)(text) };
  } catch (error) {
    return { reason: errorText(error) };
  }
}

process.on("message", async (text: string) => process.send?.(await answer(text)));
process.on("disconnect", () => process.exit());
// A signal to stop may reach the whole group, and the turns in hand still need this process.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
// The parent may have ended while the libraries were loading.
if (!process.connected) process.exit();
