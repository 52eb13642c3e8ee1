import { agentCardHandler, jsonRpcHandler } from "@a2a-js/sdk/server/express";
import { agentCard } from "./card.ts";
import { type A2aParts, type Caller, TaskHandler } from "./handler.ts";

type Handler = ReturnType<typeof jsonRpcHandler>;

/** `rpc` must stand behind a check that puts the caller's token in `response.locals`. */
export function a2aRoutes(
  name: string,
  url: () => string,
  parts: Omit<A2aParts, "card">,
): { card: Handler; rpc: Handler } {
  const requestHandler = new TaskHandler({ ...parts, card: () => agentCard(name, url()) });
  const legacyCompat = { enabled: true };
  return {
    card: agentCardHandler({ agentCardProvider: requestHandler, legacyCompat }),
    rpc: jsonRpcHandler({
      requestHandler,
      legacyCompat,
      userBuilder: async ({ res }): Promise<Caller> => ({
        isAuthenticated: true,
        userName: String(res?.locals.token.id),
        hasHungUp: () => res?.closed ?? true,
      }),
    }),
  };
}
