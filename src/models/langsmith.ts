import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";

/** LangChain sends traces in the background, and those still waiting would be lost at exit. */
export function flushLangSmith(): Promise<void> {
  return awaitAllCallbacks();
}
