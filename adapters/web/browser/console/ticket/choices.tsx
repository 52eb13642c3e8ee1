import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { isTouch } from "../../ui/touch.ts";

interface Option {
  label: string;
  isCurrent?: boolean;
  choose(): void;
}

function followArrows(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const { previousElementSibling, nextElementSibling } = event.currentTarget;
  const next = { ArrowUp: previousElementSibling, ArrowDown: nextElementSibling }[event.key];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

/** A dialog's list of things to pick. */
export function Choices({ options }: { options: Option[] }): VNode {
  return (
    <div class="choices">
      {options.map(({ label, isCurrent, choose }, place) => (
        <button key={place} type="button" aria-current={isCurrent} onClick={choose} onKeyDown={followArrows}>
          <span class="one-line grows">{label}</span>
          {isCurrent && <Check />}
        </button>
      ))}
    </div>
  );
}

function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/** Typing narrows them, and Enter picks the one that is left. */
export function TypeToChoose({ options }: { options: Option[] }): VNode {
  const [typed, setTyped] = useState("");
  const whole = useRef<HTMLDivElement>(null);
  const matching = options.filter(({ label }) => ` ${folded(label)}`.includes(` ${folded(typed)}`));
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    if (event.key === "Enter" && matching.length === 1) matching[0]?.choose();
    else whole.current?.querySelector("button")?.focus();
  }
  return (
    <div class="stack" ref={whole}>
      <input
        aria-label="Type to choose"
        placeholder="Type to choose"
        autofocus={!isTouch()}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {matching.length > 0 ? <Choices options={matching} /> : <p class="quiet">Nothing here begins so.</p>}
    </div>
  );
}

interface TypedProps {
  label: string;
  hint: string;
  action: string;
  initial?: string;
  pattern?: string;
  suggestions?: string[] | undefined;
  onSubmit(text: string): void;
}

export function TypedChoice(props: TypedProps): VNode {
  const { label, hint, action, initial = "", pattern, suggestions = [], onSubmit } = props;
  const [text, setText] = useState(initial);
  const listId = useId();
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit(text.trim());
  }
  return (
    <form class="typed-choice" onSubmit={submit}>
      <label class="field grows">
        <span>{label}</span>
        <input
          required
          autofocus={!isTouch()}
          placeholder={hint}
          pattern={pattern}
          list={listId}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <datalist id={listId}>
        {suggestions.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
      <button type="submit" class="primary">
        {action}
      </button>
    </form>
  );
}
