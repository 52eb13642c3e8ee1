import { WifiOff } from "lucide-preact";
import type { VNode } from "preact";
import { Problem } from "../ui/blocks.tsx";
import type { Trouble } from "./problems.ts";

interface Props {
  trouble: Trouble | undefined;
  hasUnsent: boolean;
}

/** The one place that says why the whole chat is held up. */
export function TroubleNotice({ trouble, hasUnsent }: Props): VNode | null {
  if (!trouble) return null;
  const { text, isFinal } = trouble;
  if (isFinal) return <Problem text={hasUnsent ? `${text} Your unsent messages are kept.` : text} />;
  return (
    <p class="notice caution small" role="status">
      <WifiOff />
      {text} {hasUnsent ? "We will keep trying to send your messages." : "Reconnecting…"}
    </p>
  );
}
