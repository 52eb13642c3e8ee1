import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog, DialogForm } from "./dialog.tsx";

/** The second click of a pair, however slow, must not answer the question that the first has raised. */
const READING_MS = 700;

export interface Question {
  title: string;
  lines: string[];
  /** On the button that goes ahead. */
  yes: string;
}

/** Asks before something is done. Draw `dialog`; `ask` resolves to the answer. */
export function useQuestion(): { ask(question: Question): Promise<boolean>; dialog: VNode | null } {
  const [asked, setAsked] = useState<(Question & { resolve(isYes: boolean): void }) | null>(null);
  const [read, setRead] = useState<Question | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setRead(asked), READING_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  const isRead = read === asked;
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
          isBusy={!isRead}
          onSubmit={() => isRead && answer(true)}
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
