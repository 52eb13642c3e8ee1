import type { Adapter, Adapters } from "../../domain/adapter.ts";
import type { Place } from "../../domain/message.ts";
import type { Address } from "../../domain/people.ts";
import { isStaff } from "../../domain/people.ts";
import type { Home } from "../../domain/surfaces.ts";
import { errorText } from "../../domain/text.ts";
import type { Log } from "../../infra/log.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { Voices } from "../../languages/voices.ts";
import { conversationAt, languageIn } from "../../messaging/conversations.ts";
import type { Identity } from "../../people/identity.ts";
import type { LinkTo } from "../ticket-list.ts";
import { askerSections } from "./askers.ts";
import { staffSections } from "./staff.ts";

export interface HomesOptions {
  db: Sql;
  adapters: Adapters;
  identity: Identity;
  voices: Voices;
  linkTo: LinkTo;
  log: Log;
}

/** Each person's own page of tickets. It is made afresh whenever it is shown, and never stored. */
export class Homes {
  private readonly options: HomesOptions;

  constructor(options: HomesOptions) {
    this.options = options;
  }

  /** Never rejects: nothing is lost with a page, and the next visit makes another. */
  async show(person: Address, chat: Place, notice: string | null = null): Promise<void> {
    const { adapters, voices, log } = this.options;
    const adapter = adapters.get(chat.platform);
    if (!adapter?.surfaces) return;
    const home = await this.homeOf(adapter, person, chat).catch((error) => {
      log.warn({ error: errorText(error) }, "A home page could not be made");
      // The last page must go all the same, since its reader may have lost the right to it.
      const { wording } = voices.standard;
      const sections = [{ title: null, items: [], note: wording("home_unavailable") }];
      return { sections, refreshLabel: wording("label_refresh") };
    });
    await adapter.surfaces
      .showHome(person, chat, { ...home, notice })
      .catch((error) => log.warn({ error: errorText(error) }, "A home page could not be shown"));
  }

  private async homeOf(adapter: Adapter, id: Address, chat: Place): Promise<Omit<Home, "notice">> {
    const { db, identity, voices, linkTo } = this.options;
    const { person } = await identity.identify(adapter, id, chat);
    if (isStaff(person))
      return { sections: await staffSections(db, person, linkTo), refreshLabel: "Refresh" };
    const conversation = await conversationAt(db, chat);
    const { wording } = await voices.of(db, await languageIn(db, conversation?.id ?? null));
    return { sections: await askerSections(db, person, wording), refreshLabel: wording("label_refresh") };
  }
}
