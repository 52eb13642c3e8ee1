import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Person } from "../../../../src/domain/people.ts";

export interface Me extends Pick<Person, "id" | "name" | "role"> {
  canSignOut: boolean;
}

export const MeContext = createContext<Me | null>(null);

/** Who is signed in. */
export function useMe(): Me {
  const me = useContext(MeContext);
  if (!me) throw new Error("This part of the console was drawn outside a session.");
  return me;
}
