import { useState } from "preact/hooks";
import { post, randomHex, reasonFor } from "../server.ts";

/** Posts an action, keeps what the server said of it, and resolves to whether it was done. */
export function useAction(
  path: string,
  afterwards: () => void,
): [said: string, act: (body: object) => Promise<boolean>] {
  const [said, setSaid] = useState("");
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
