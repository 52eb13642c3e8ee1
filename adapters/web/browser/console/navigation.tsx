import {
  Activity,
  BookmarkCheck,
  Bot,
  ChartColumn,
  CircleHelp,
  Flame,
  Hash,
  Keyboard,
  type LucideIcon,
  Menu,
  Search,
  TriangleAlert,
  Users,
} from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { InboxCounts } from "../../inbox-types.ts";
import { go, type PageAddress } from "./address.ts";
import { useLive } from "./api.ts";
import { INBOX_VIEWS, viewNamed } from "./inbox/views.ts";
import { useIncidentCounts } from "./incidents/changes.ts";
import { useFailureCount } from "./operations/desk-state.ts";
import { ShortcutList } from "./shortcut-list.tsx";
import { useKeys, useShortcuts } from "./shortcuts.ts";
import { SignedIn } from "./signed-in.tsx";

const DESK_LINKS: [page: string, label: string, icon: LucideIcon][] = [
  ["incidents", "Incidents", Flame],
  ["reports", "Reports", ChartColumn],
  ["unanswered", "Help gaps", CircleHelp],
  ["autonomy", "Autonomy", Bot],
  ["answers", "Saved answers", BookmarkCheck],
  ["team", "Team", Users],
  ["channels", "Channels", Hash],
  ["failures", "Failures", TriangleAlert],
  ["health", "Health", Activity],
];

interface LinkProps {
  path: string;
  label: string;
  icon: LucideIcon;
  isCurrent: boolean;
  count?: number | undefined;
  tone?: "alarm";
}

function PageLink({ path, label, icon: Icon, isCurrent, count, tone }: LinkProps): VNode {
  return (
    <a href={`#${path}`} aria-current={isCurrent ? "page" : undefined}>
      <Icon />
      <span class="grows">{label}</span>{" "}
      {Boolean(count) && <span class={tone ? `badge ${tone}` : "count"}>{count?.toLocaleString()}</span>}
    </a>
  );
}

function search(): void {
  const box = document.getElementById("search-box");
  if (box) box.focus();
  else go("#search");
}

/** On a narrow screen it is a menu. */
export function Navigation({ address }: { address: PageAddress }): VNode {
  // They are in the tab's title.
  const { value: counts } = useLive<InboxCounts>(
    "inbox/counts",
    { tickets: true, decisions: true },
    { whileHidden: true },
  );
  const failures = useFailureCount();
  const { open, proposed } = useIncidentCounts();
  const alarms: Record<string, number> = { failures, incidents: open + proposed };
  const [isOpen, setOpen] = useState(false);
  const [showsKeys, setShowsKeys] = useState(false);
  useEffect(() => setOpen(false), [address]);
  useEffect(() => {
    document.title = counts?.needSomeone ? `(${counts.needSomeone}) Deskhand` : "Deskhand";
  }, [counts?.needSomeone]);
  useShortcuts({ search, help: () => setShowsKeys(true) });
  useKeys((key) => {
    const view = INBOX_VIEWS[Number(key) - 1];
    if (view) go(`#inbox/${view.name}`);
    if (key === "escape") setOpen(false);
    return view !== undefined;
  });

  const viewLinks = INBOX_VIEWS.map((view) => (
    <PageLink
      key={view.name}
      {...view}
      path={`inbox/${view.name}`}
      isCurrent={address.page === "inbox" && viewNamed(address.name) === view}
      count={counts?.[view.name]}
    />
  ));
  return (
    <>
      <header class="top-bar">
        <button type="button" class="plain" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Menu />
          Menu
        </button>
        <span class="grows" />
        {open + proposed > 0 && (
          <a
            class="badge alarm"
            href="#incidents"
            aria-label={`Incidents: ${open} open, ${proposed} proposed`}
          >
            <Flame />
            {open + proposed}
          </a>
        )}
        {failures > 0 && (
          <a class="badge alarm" href="#failures">
            {failures} failed
          </a>
        )}
        {Boolean(counts?.decisions) && (
          <a class="badge accent" href="#inbox/decisions">
            {counts?.decisions} to approve
          </a>
        )}
        <a class="button plain icon" href="#search" aria-label="Search">
          <Search />
        </a>
      </header>
      {isOpen && (
        <button
          type="button"
          class="menu-backdrop"
          aria-label="Close the menu"
          onClick={() => setOpen(false)}
        />
      )}
      <nav class={isOpen ? "navigation open" : "navigation"} aria-label="Console">
        <p class="brand">Deskhand</p>
        <PageLink path="search" label="Search" icon={Search} isCurrent={address.page === "search"} />
        <p class="group">Inbox</p>
        {viewLinks}
        <p class="group">Desk</p>
        {DESK_LINKS.map(([page, label, icon]) => (
          <PageLink
            key={page}
            path={page}
            label={label}
            icon={icon}
            isCurrent={page === address.page}
            count={alarms[page]}
            tone="alarm"
          />
        ))}
        <span class="grows" />
        <button type="button" class="plain keys" onClick={() => setShowsKeys(true)}>
          <Keyboard />
          <span class="grows">Shortcuts</span>
          <kbd>?</kbd>
        </button>
        <SignedIn />
      </nav>
      {showsKeys && <ShortcutList onClose={() => setShowsKeys(false)} />}
    </>
  );
}
