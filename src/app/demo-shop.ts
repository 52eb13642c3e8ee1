import type { Config } from "./config.ts";

export function hasOwnPolicy({ policyFile }: Config): boolean {
  return policyFile === null || policyFile.text.trim() !== "";
}

/** For sample data. A policy file that appears later takes the shop's place. */
export async function withDemoShop(config: Config): Promise<Config> {
  const { demoShop } = await import("../demo/shop.ts");
  return { ...config, policy: { ...config.policy, ...(await demoShop()) } };
}

/** The demo has a shop and a procedure, unless its user has a policy of their own. */
export async function withShopIfDemo(config: Config, { isDemo }: { isDemo: boolean }): Promise<Config> {
  return isDemo && !hasOwnPolicy(config) ? withDemoShop(config) : config;
}
