import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Problem } from "./blocks.tsx";

interface Props {
  title: string;
  /** For one in which a longer text is written. */
  isWide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. Give the control that should have the focus `autofocus`. */
export function Dialog({ title, isWide, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back to where it was.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={isWide ? "wide" : undefined} aria-labelledby={titleId} onCancel={onClose}>
      <div class="stack">
        <div class="line">
          <h2 id={titleId} class="grows">
            {title}
          </h2>
          <button type="button" class="plain icon" aria-label="Close" onClick={onClose}>
            <X />
          </button>
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface FormProps {
  /** On the button that goes ahead. */
  yes: string;
  problem?: string | undefined;
  isBusy?: boolean;
  /** For a question with nothing to fill in, where a stray Enter must not agree. */
  startsOnCancel?: boolean;
  /** It is given the named fields. */
  onSubmit(typed: Record<string, unknown>): void;
  onCancel(): void;
  children: ComponentChildren;
}

/** What a dialog asks, then its refusal and its two buttons. */
export function DialogForm(props: FormProps): VNode {
  const { yes, problem, isBusy, startsOnCancel, onSubmit, onCancel, children } = props;
  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    // The dialog may be drawn inside another form.
    event.stopPropagation();
    onSubmit(Object.fromEntries(new FormData(event.currentTarget)));
  }
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      <Problem text={problem} />
      <div class="row">
        <span class="grows" />
        <button type="button" autofocus={startsOnCancel} onClick={onCancel}>
          Cancel
        </button>
        <button
          type="submit"
          class="primary"
          aria-disabled={isBusy}
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {yes}
        </button>
      </div>
    </form>
  );
}
