import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MOST_SIGN_INS } from "../../../../src/domain/web.ts";
import type { NamedCustomer } from "../../chat-types.ts";
import { pauseUnlessOnline } from "../pause.ts";
import { request } from "../server.ts";
import { type Frame, Header } from "./header.tsx";
import { type Trouble, troubleOf } from "./problems.ts";
import { TroubleNotice } from "./trouble-notice.tsx";

const RETRY_MS = 3000;
const ANSWER_WITHIN_MS = 15_000;

interface Props {
  /** The guest's. */
  credential: string;
  signedOut: NamedCustomer[];
  frame: Frame;
  onEnded(): void;
  onOutlasts(customers: NamedCustomer[]): void;
}

/** Stands in for a guest's chat after a sign-out, until the server has said whether that chat was the customer's. */
export function SignOutCheck({ credential, signedOut, frame, onEnded, onOutlasts }: Props): VNode {
  const [trouble, setTrouble] = useState<Trouble>();
  useEffect(() => {
    let hasLeft = false;
    // Any others are asked about next.
    const customers = signedOut.slice(0, MOST_SIGN_INS);
    async function ask(): Promise<void> {
      while (!hasLeft) {
        try {
          const response = await request("/chat/api/signed-out", {
            method: "POST",
            headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
            body: JSON.stringify({ customers }),
            signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
          });
          const { isEnded } = await response.json();
          if (isEnded) onEnded();
          else if (!hasLeft) onOutlasts(customers);
          return;
        } catch (error) {
          setTrouble(troubleOf(error));
          await pauseUnlessOnline(RETRY_MS);
        }
      }
    }
    void ask();
    return () => {
      hasLeft = true;
    };
  }, []);
  return (
    <div class="chat">
      <Header state={undefined} hasGivenUp={false} frame={frame} />
      <div class="chat-body" />
      <div class="chat-foot">
        <TroubleNotice trouble={trouble} hasUnsent={false} />
      </div>
    </div>
  );
}
