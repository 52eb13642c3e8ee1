import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { imageType } from "../../../../src/domain/files.ts";
import { request } from "../server.ts";

export type RequestHeaders = Record<string, string>;

/** Long enough for a browser to begin the download. */
const ADDRESS_LASTS_MS = 60_000;

/** A blob's address has our origin and none of the server's headers, so its type is only ever a picture's, or none that opens. */
async function blobAddress(url: string, headers: RequestHeaders): Promise<string> {
  const bytes = new Uint8Array(await (await request(url, { headers })).arrayBuffer());
  return URL.createObjectURL(new Blob([bytes], { type: imageType(bytes) ?? "application/octet-stream" }));
}

export async function saveFile(url: string, name: string, headers: RequestHeaders): Promise<void> {
  const href = await blobAddress(url, headers);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LASTS_MS);
}

/** Where an `img` finds a picture. One that needs headers is fetched when `place` comes into view. */
export function usePicture(
  url: string,
  headers: RequestHeaders | undefined,
  place: RefObject<Element | null>,
  onFailure: () => void,
): string | undefined {
  const [fetched, setFetched] = useState<string>();
  useEffect(() => {
    if (!headers || !place.current) return;
    let fetching: Promise<string> | undefined;
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      fetching = blobAddress(url, headers);
      fetching.then(setFetched, onFailure);
    });
    observer.observe(place.current);
    return () => {
      observer.disconnect();
      fetching?.then(URL.revokeObjectURL, () => {});
    };
  }, [url]);
  return headers ? fetched : url;
}
