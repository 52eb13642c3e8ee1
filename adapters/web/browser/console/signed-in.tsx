import { LogOut } from "lucide-preact";
import type { VNode } from "preact";
import { Avatar, Problem } from "../ui/blocks.tsx";
import { useQuestion } from "../ui/question.tsx";
import { cancelAllTransfers } from "../ui/use-attachments.ts";
import { useCommand } from "./api.ts";
import { announce } from "./events.ts";
import { useMe } from "./me.ts";
import { useDrafts } from "./ticket/drafts.ts";
import { useOutgoing } from "./ticket/outgoing.ts";

/** Who is signed in. Signing out leaves none of their words in the browser, which may be shared. */
export function SignedIn(): VNode {
  const { name, role, canSignOut } = useMe();
  const drafts = useDrafts();
  const outgoing = useOutgoing();
  const { ask, dialog } = useQuestion();
  const { run, problem } = useCommand("sign-out");
  async function signOut(): Promise<void> {
    const hasUnsent = drafts.count + outgoing.all.length > 0;
    const lines = [
      "You have drafts or replies that have not been sent. Signing out removes them from this browser.",
    ];
    if (hasUnsent && !(await ask({ title: "Sign out?", lines, yes: "Sign out" }))) return;
    if (!(await run({}))) return;
    cancelAllTransfers();
    drafts.clear();
    for (const message of outgoing.all) outgoing.remove(message);
    announce({ type: "signed_out" });
  }
  return (
    <>
      <Problem text={problem} />
      <div class="line signed-in">
        <Avatar name={name} isStaff />
        <div class="grows">
          <p class="one-line">{name}</p>
          <p class="quiet small">{role === "lead" ? "Lead" : "Staff"}</p>
        </div>
        {canSignOut && (
          <button type="button" class="plain icon" aria-label="Sign out" title="Sign out" onClick={signOut}>
            <LogOut />
          </button>
        )}
      </div>
      {dialog}
    </>
  );
}
