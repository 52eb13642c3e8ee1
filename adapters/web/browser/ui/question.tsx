import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog, DialogForm } from "./dialog.tsx";

export interface Question {
  title: string;
  lines: string[];
  /** On the button that goes ahead. */
  yes: string;
}

/** Asks before something is done. Draw `dialog`; `ask` resolves to the answer. */
export function useQuestion(): { ask(question: Question): Promise<boolean>; dialog: VNode | null } {
  const [asked, setAsked] = useState<(Question & { resolve(isYes: boolean): void }) | null>(null);
  function answer(isYes: boolean): void {
    asked?.resolve(isYes);
    setAsked(null);
  }
  return {
    ask: (question) => new Promise((resolve) => setAsked({ ...question, resolve })),
    dialog: asked && (
      <Dialog title={asked.title} onClose={() => answer(false)}>
        <DialogForm
          yes={asked.yes}
          startsOnCancel
          onSubmit={() => answer(true)}
          onCancel={() => answer(false)}
        >
          {asked.lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </DialogForm>
      </Dialog>
    ),
  };
}
