import type { FunctionComponent } from "preact";
import type { PageAddress } from "./address.ts";

/** By the first word of the address. Each is drawn inside the console's `main`. */
export type Pages = Record<string, FunctionComponent<PageAddress>>;
