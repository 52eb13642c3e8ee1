import { channel } from "node:diagnostics_channel";

/** The moments of a message's way at which a crash is hardest to recover from. */
type FaultPoint = "stored" | "mid-graph" | "streaming" | "written" | "committed" | "posted";

const steps = channel("deskhand:step");

/** Tells whoever listens in this process, such as the chaos run. */
export function faultPoint(point: FaultPoint): void {
  steps.publish(point);
}
