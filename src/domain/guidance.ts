import type { Intent } from "./intent.ts";

/** The operator's advice to the model on one subject. */
export interface Guidance {
  name: string;
  text: string;
  /** It applies when any of these fits. A topic is an `intent.topic`. */
  when: { intent: Intent[]; topic: string[]; about: string; phrases: string[] };
}

/** How much guidance one turn is given, in characters. */
export const GUIDANCE_LENGTH = 4000;
