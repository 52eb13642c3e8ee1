import { Compass, Menu } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Empty } from "../ui/blocks.tsx";
import { useAddress } from "./address.ts";
import { Navigation } from "./navigation.tsx";
import { OPERATION_PAGES } from "./operations/pages.tsx";
import type { Pages } from "./pages.ts";
import { RECORD_PAGES } from "./records/pages.tsx";
import { Session } from "./session.tsx";
import "./console.css";

const PAGES: Pages = { ...RECORD_PAGES, ...OPERATION_PAGES };

function NoSuchPage(): VNode {
  return (
    <Empty icon={Compass} title="There is no such page">
      <a href="#inbox">Go to the inbox</a>
    </Empty>
  );
}

function Desk(): VNode {
  const address = useAddress();
  const [isMenuOpen, setMenuOpen] = useState(false);
  useEffect(() => setMenuOpen(false), [address]);
  const Page = (Object.hasOwn(PAGES, address.page) && PAGES[address.page]) || NoSuchPage;
  return (
    <div class="console">
      <header class="top-bar">
        <button
          type="button"
          class="plain icon"
          aria-label="Menu"
          aria-expanded={isMenuOpen}
          onClick={() => setMenuOpen(!isMenuOpen)}
        >
          <Menu />
        </button>
        <b>Deskhand</b>
      </header>
      <Navigation address={address} isOpen={isMenuOpen} />
      <div class="workspace">
        <main>
          <Page {...address} />
        </main>
      </div>
    </div>
  );
}

export function Console(): VNode {
  return (
    <Session>
      <Desk />
    </Session>
  );
}
