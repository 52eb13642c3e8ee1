import type { ComponentChildren, VNode } from "preact";
import { Problem } from "../../ui/blocks.tsx";
import type { Live } from "../api.ts";
import "./frame.css";

// What the pages about the desk have in common.

interface FrameProps {
  title: string;
  about: ComponentChildren;
  controls?: ComponentChildren;
  children: ComponentChildren;
}

export function Frame({ title, about, controls, children }: FrameProps): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="page operations" aria-label={title} tabIndex={0}>
      <header class="operations-head">
        <div>
          <h1>{title}</h1>
          <p class="quiet">{about}</p>
        </div>
        {controls}
      </header>
      {children}
    </section>
  );
}

/** Says that something is loading, or why it could not be loaded. */
export function LoadState({ value, problem, reload }: Live<unknown>): VNode | null {
  if (problem)
    return (
      <div class="load-problem">
        <Problem text={problem} />
        <button type="button" onClick={reload}>
          Try again
        </button>
      </div>
    );
  return value === undefined ? <p class="quiet">Loading…</p> : null;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** A dialog's end: its refusal, and its two buttons. */
export function DialogButtons(props: { label: string; problem: string | undefined; onClose(): void }): VNode {
  return (
    <>
      <Problem text={props.problem} />
      <div class="row dialog-buttons">
        <button type="button" onClick={props.onClose}>
          Cancel
        </button>
        <button type="submit" class="primary">
          {props.label}
        </button>
      </div>
    </>
  );
}

/** For a dialog's form, which closes once its command is done. */
export function closingAfter(run: () => Promise<boolean>, onClose: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    void run().then((isDone) => isDone && onClose());
  };
}
