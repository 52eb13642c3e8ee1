import { type Persona, userOf } from "../../adapters/terminal/persona.ts";
import { requireKnownCustomer } from "../customers/known.ts";
import { toolboxOf } from "../desk/outside-calls.ts";
import { TERMINAL } from "../domain/adapter.ts";
import { address } from "../domain/people.ts";
import type { Log } from "../infra/log.ts";
import type { Storage } from "../infra/postgres/storage.ts";
import type { Encoder } from "../models/encoder/encoder.ts";
import type { ToolSource } from "../tools/tool.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Config } from "./config.ts";
import { createDesk } from "./desk.ts";
import { connectTools } from "./tools.ts";

/** The tools alone, for a command. What they leave in the outbox is sent by a running service. */
export async function withToolbox(
  { config, storage, log }: { config: Config; storage: Storage; log: Log },
  persona: Persona,
  work: (toolbox: Toolbox, plugins: ToolSource[]) => Promise<void>,
  encoder: Encoder | null = null,
): Promise<void> {
  if (persona.customerId !== null) await requireKnownCustomer(storage, persona.customerId);
  const desk = await createDesk({ config, db: storage.db, log });
  const gateway = await connectTools(desk, config, encoder);
  const person = {
    id: address(TERMINAL, userOf(persona, "tools")),
    name: `Terminal ${persona.role}`,
    ...persona,
  };
  try {
    await work(toolboxOf({ db: storage.db, gateway, approvals: desk.approvals }, person), gateway.plugins);
  } finally {
    await gateway.close();
  }
}
