import { pathToFileURL } from "node:url";
import { parsePolicy } from "../desk/policy/load.ts";
import type { Policy } from "../desk/policy/schema.ts";
import { packagePath } from "../infra/package-path.ts";
import { type McpServerLike, servedInProcess } from "../tools/plugins/in-process.ts";

// The refund is left out, since the demo shows a double charge as its escalation.
const POLICY = `
procedures: [procedures/cancel-order.yaml]
mcpServers:
  orders:
    command: none
    tools:
      "*": { access: nobody }
      list_orders: { access: customer, pin: customer_id, read_only: true }
      get_order: { access: customer, pin: customer_id, read_only: true }
      cancel_order: { access: customer, pin: customer_id, only_in_procedures: true }
`;

/** The example shop, run in this process, and its procedure for cancelling an order. It forgets its changes on stopping. */
export async function demoShop(): Promise<Pick<Policy, "mcpServers" | "procedures">> {
  const example = (file: string): string => packagePath("examples", "orders", file);
  const { createShop }: { createShop(): McpServerLike } = await import(
    pathToFileURL(example("shop.js")).href
  );
  const { mcpServers, procedures } = parsePolicy(
    example("the demo's policy"),
    POLICY,
    (written) => written,
    {},
  );
  const servers = Object.entries(mcpServers).map(([name, settings]) => [
    name,
    servedInProcess(settings, createShop),
  ]);
  return { mcpServers: Object.fromEntries(servers), procedures };
}
