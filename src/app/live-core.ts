import type { Policy } from "../desk/policy/schema.ts";
import type { Intake } from "../domain/adapter.ts";
import { errorText } from "../domain/text.ts";
import { type Core, type CoreOptions, createCore, type LastingParts, openLastingParts } from "./core.ts";

/** The core of the policy in force. A new policy gets a new core, and the old one is closed when its work has ended. */
export class LiveCore {
  private readonly options: CoreOptions;
  private readonly lasting: LastingParts;
  private core: Core;
  /** The cores that are not closed, with how much work each has in hand. */
  private readonly inHand = new Map<Core, number>();

  static async open(options: CoreOptions): Promise<LiveCore> {
    const lasting = await openLastingParts(options);
    return new LiveCore(options, lasting, await createCore(options, lasting));
  }

  private constructor(options: CoreOptions, lasting: LastingParts, core: Core) {
    this.options = options;
    this.lasting = lasting;
    this.core = core;
    this.inHand.set(core, 0);
  }

  /** Not to be kept. Work that may call a tool goes through `use`. */
  get current(): Core {
    return this.core;
  }

  /** For listeners, which outlast every core. */
  readonly intake: Intake = {
    accept: (message, options) => this.core.inbox.accept(message, options),
    edit: (key, text, markdown) => this.core.inbox.edit(key, text, markdown),
    retract: (key) => this.core.inbox.retract(key),
    joined: (channel) => this.core.inbox.joined(channel),
    channelChanged: (channel, change) => this.core.inbox.channelChanged(channel, change),
  };

  /** Runs `work` under one policy from its start to its end. */
  async use<Result>(work: (core: Core) => Promise<Result>): Promise<Result> {
    const { core } = this;
    this.count(core, 1);
    try {
      return await work(core);
    } finally {
      this.count(core, -1);
      await this.closeIfDone(core);
    }
  }

  async replace(policy: Policy): Promise<void> {
    const old = this.core;
    const config = { ...this.options.config, policy };
    this.core = await createCore({ ...this.options, config }, this.lasting);
    this.inHand.set(this.core, 0);
    // Its turns in hand finish. The messages behind them are woken again, and so come to the new runner.
    old.runner.stop();
    await this.closeIfDone(old);
  }

  async close(): Promise<void> {
    await Promise.all([...this.inHand.keys()].map((core) => this.closeCore(core)));
  }

  private count(core: Core, change: number): void {
    const count = this.inHand.get(core);
    if (count !== undefined) this.inHand.set(core, count + change);
  }

  private async closeIfDone(core: Core): Promise<void> {
    if (core !== this.core && this.inHand.get(core) === 0) await this.closeCore(core);
  }

  private async closeCore(core: Core): Promise<void> {
    this.inHand.delete(core);
    await core.gateway
      .close()
      .catch((error) => this.options.log.warn({ error: errorText(error) }, "A plug-in could not be closed"));
  }
}

/** Makes a thing once for each core, when it is first wanted. */
export function perCore<Made>(make: (core: Core) => Made): (core: Core) => Made {
  const made = new WeakMap<Core, Made>();
  return (core) => {
    const found = made.get(core) ?? make(core);
    made.set(core, found);
    return found;
  };
}
