import type { Turn } from "./store.ts";

/**
 * Whether a turn may call the model. Nothing quick may wait for one, and a conversation keeps its order. So a question
 * with a quick message behind it is answered without the model. A press may need it, and has it if there is room.
 */
export function mayUseModel({ content, quickWaiting }: Turn, hasRoom: boolean): boolean {
  if (quickWaiting === "typed") return false;
  return content.press ? hasRoom : quickWaiting === "none";
}
