import { Check } from "lucide-preact";
import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";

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
        <button
          key={label}
          type="button"
          autofocus={place === 0}
          aria-current={isCurrent}
          onClick={choose}
          onKeyDown={followArrows}
        >
          <span class="one-line grows">{label}</span>
          {isCurrent && <Check />}
        </button>
      ))}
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
  takesFocus?: boolean;
  onSubmit(text: string): void;
}

export function TypedChoice(props: TypedProps): VNode {
  const { label, hint, action, initial = "", pattern, suggestions = [], takesFocus, onSubmit } = props;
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
          autofocus={takesFocus}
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
