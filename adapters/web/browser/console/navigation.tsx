import {
  Activity,
  ChartColumn,
  CircleHelp,
  Hash,
  type LucideIcon,
  Search,
  TriangleAlert,
  Users,
} from "lucide-preact";
import type { VNode } from "preact";
import type { PageAddress } from "./address.ts";

const DESK_LINKS: [page: string, label: string, icon: LucideIcon][] = [
  ["search", "Search", Search],
  ["reports", "Reports", ChartColumn],
  ["unanswered", "Unanswered", CircleHelp],
  ["team", "Team", Users],
  ["channels", "Channels", Hash],
  ["failures", "Failures", TriangleAlert],
  ["health", "Health", Activity],
];

export function Navigation({ address, isOpen }: { address: PageAddress; isOpen: boolean }): VNode {
  return (
    <nav class={isOpen ? "navigation open" : "navigation"} aria-label="Console">
      {DESK_LINKS.map(([page, label, Icon]) => (
        <a key={page} href={`#${page}`} aria-current={page === address.page ? "page" : undefined}>
          <Icon />
          {label}
        </a>
      ))}
    </nav>
  );
}
