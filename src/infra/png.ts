import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { initWasm, Resvg, type ResvgRenderOptions } from "@resvg/resvg-wasm";

// Loading this file compiles the renderer, so it is imported only when there is something to draw.
await initWasm(await readFile(createRequire(import.meta.url).resolve("@resvg/resvg-wasm/index_bg.wasm")));

export function drawSvgAsPng(svg: string, options?: ResvgRenderOptions): { png: Buffer; isBlank: boolean } {
  const renderer = new Resvg(svg, options);
  const image = renderer.render();
  const drawn = { png: Buffer.from(image.asPng()), isBlank: image.pixels.every((value) => value === 0) };
  image.free();
  renderer.free();
  return drawn;
}
