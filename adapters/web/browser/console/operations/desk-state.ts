import type { DeskState } from "../../../operations-types.ts";
import { type Live, useLive } from "../api.ts";

export function useDeskState(): Live<DeskState> {
  return useLive<DeskState>("desk", { desk: true, health: true });
}

/** How many messages and posts have failed. It is 0 until that is known. */
export function useFailureCount(): number {
  return useLive<{ count: number }>("failures/count", { failures: true }).value?.count ?? 0;
}
