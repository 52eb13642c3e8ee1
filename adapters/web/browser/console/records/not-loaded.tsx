import type { LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { Empty } from "../../ui/blocks.tsx";
import { Frame } from "../frame.tsx";

interface Props {
  title: string;
  icon: LucideIcon;
  /** The group of the search in which to look for it. */
  among: "customers" | "conversations";
  problem: string | undefined;
}

/** A record's page while it loads, or when it cannot be had. */
export function NotLoaded({ title, icon, among, problem }: Props): VNode {
  return (
    <Frame title={title}>
      {problem ? (
        <Empty icon={icon} title={problem}>
          <a href={`#search?in=${among}`}>Search the {among}</a>
        </Empty>
      ) : (
        <p class="quiet">Loading…</p>
      )}
    </Frame>
  );
}
