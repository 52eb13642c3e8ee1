import { useRef } from "preact/hooks";

/** What was last loaded, so that a list does not go blank, nor its pager lose the focus, while the next is on its way. */
export function useLastLoaded<Value>(value: Value | undefined): Value | undefined {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}
