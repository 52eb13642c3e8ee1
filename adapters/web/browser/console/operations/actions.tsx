import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action } from "../../../../../src/domain/message.ts";
import { post, randomHex, reasonFor } from "../../server.ts";

export const QUEUE_PATH = "/console/api/queue";
const SHOWN_MS = 10_000;

export type Act = (body: object) => Promise<boolean>;

/** Posts an action, keeps what the server said of it, and resolves to whether it was done. */
export function useAction(path: string, afterwards: () => void): [said: string, act: Act] {
  const [said, setSaid] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSaid(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [said]);
  async function act(body: object): Promise<boolean> {
    try {
      setSaid((await post<{ text: string }>(path, { key: randomHex(), ...body })).text);
      return true;
    } catch (error) {
      setSaid(reasonFor(error));
      return false;
    } finally {
      afterwards();
    }
  }
  return [said, act];
}

interface ButtonProps {
  act: Act;
  id: string;
  action: Action;
  label: string;
  primary?: boolean;
}

export function ActionButton({ act, id, action, label, primary }: ButtonProps): VNode {
  return (
    <button type="button" class={primary ? "primary" : ""} onClick={() => act({ id, action })}>
      {label}
    </button>
  );
}
