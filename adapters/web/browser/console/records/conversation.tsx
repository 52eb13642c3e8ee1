import type { VNode } from "preact";
import type { PageEntry } from "../../../page-types.ts";
import { useLoaded } from "../../server.ts";
import { Transcript } from "../../transcript.tsx";

export const REFRESH_MS = 1500;

export function Conversation({ id }: { id: string }): VNode {
  const { value = [], problem } = useLoaded<PageEntry[]>(
    `/console/api/conversations/${encodeURIComponent(id)}`,
    REFRESH_MS,
  );
  return problem ? <p class="problem">{problem}</p> : <Transcript entries={value} />;
}
