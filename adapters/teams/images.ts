import { imageDimensionsFromData } from "image-dimensions";
import type { StoredFile } from "../../src/domain/message.ts";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif"];
/** Teams can accept a larger image and then not show it. */
const MAX_BYTES = 1_000_000;
const MAX_SIDE = 1024;
/** The result is a PNG, and a photograph needs fewer pixels to fit as one. */
const SIDES = [MAX_SIDE, 560];
/** Scaling holds up the process, and takes four bytes for each pixel. This is room for a 5K screen. */
const MOST_PIXELS = 15_000_000;

interface Size {
  width: number;
  height: number;
}

export function isImage({ mimeType }: StoredFile): boolean {
  return IMAGE_TYPES.includes(mimeType);
}

function dataUrl({ mimeType, bytes }: StoredFile): string {
  return `data:${mimeType};base64,${bytes.toString("base64")}`;
}

async function scaledDown(file: StoredFile, size: Size): Promise<StoredFile | null> {
  if (size.width * size.height > MOST_PIXELS) return null;
  const { drawSvgAsPng } = await import("../../src/infra/png.ts");
  for (const side of SIDES) {
    const scale = Math.min(side / Math.max(size.width, size.height), 1);
    const [width, height] = [size.width, size.height].map((length) =>
      Math.max(Math.round(length * scale), 1),
    );
    const box = `width="${width}" height="${height}"`;
    const { png, isBlank } = drawSvgAsPng(
      `<svg xmlns="http://www.w3.org/2000/svg" ${box}><image ${box} href="${dataUrl(file)}"/></svg>`,
    );
    // The renderer leaves out an image that it cannot read.
    if (isBlank) return null;
    if (png.length <= MAX_BYTES)
      return { name: `${file.name} (scaled down)`, mimeType: "image/png", bytes: png };
  }
  return null;
}

/** A message with the image inside it. Null when it cannot be made small enough for Teams. */
export async function inlineImage(file: StoredFile): Promise<object | null> {
  const size = imageDimensionsFromData(new Uint8Array(file.bytes));
  const fits = file.bytes.length <= MAX_BYTES && Math.max(size?.width ?? 0, size?.height ?? 0) <= MAX_SIDE;
  const image = fits ? file : size && (await scaledDown(file, size));
  if (!image) return null;
  return {
    type: "message",
    attachments: [{ name: image.name, contentType: image.mimeType, contentUrl: dataUrl(image) }],
  };
}
