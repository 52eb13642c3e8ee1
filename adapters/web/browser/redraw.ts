import { useState } from "preact/hooks";

/** Draws the component again, for what it reads from outside its own state. */
export function useRedraw(): () => void {
  const [, setCount] = useState(0);
  return () => setCount((count) => count + 1);
}
