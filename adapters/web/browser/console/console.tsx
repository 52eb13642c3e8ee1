import { Compass } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Empty } from "../ui/blocks.tsx";
import { useAddress } from "./address.ts";
import { InboxPage, TicketPage } from "./inbox/inbox-page.tsx";
import { INCIDENT_PAGES } from "./incidents/pages.tsx";
import { useMe } from "./me.ts";
import { Navigation } from "./navigation.tsx";
import { ConnectionBanner, Notices } from "./notices.tsx";
import { DeskBanner } from "./operations/desk-banner.tsx";
import { OPERATION_PAGES } from "./operations/pages.tsx";
import type { Pages } from "./pages.ts";
import { RECORD_PAGES } from "./records/pages.tsx";
import { Session } from "./session.tsx";
import { listenToServer } from "./stream.ts";
import { AnsweringContext, useAllAnswering } from "./ticket/answering.ts";
import "./console.css";

const PAGES: Pages = {
  inbox: InboxPage,
  tickets: TicketPage,
  ...RECORD_PAGES,
  ...INCIDENT_PAGES,
  ...OPERATION_PAGES,
};

function NoSuchPage(): VNode {
  return (
    <Empty icon={Compass} title="There is no such page">
      <a href="#inbox">Go to the inbox</a>
    </Empty>
  );
}

function Desk(): VNode {
  const address = useAddress();
  const answering = useAllAnswering();
  const { id } = useMe();
  useEffect(() => listenToServer(id), [id]);
  const Page = (Object.hasOwn(PAGES, address.page) && PAGES[address.page]) || NoSuchPage;
  return (
    <AnsweringContext.Provider value={answering}>
      <Navigation address={address} />
      <div class="workspace">
        <ConnectionBanner />
        <DeskBanner />
        <main>
          <Page {...address} />
        </main>
        <Notices address={address} />
      </div>
    </AnsweringContext.Provider>
  );
}

/** It lays itself out by its own width, so the demo can show it beside a chat. */
export function Console(): VNode {
  return (
    <div class="console-frame">
      <div class="console">
        <Session>
          <Desk />
        </Session>
      </div>
    </div>
  );
}
