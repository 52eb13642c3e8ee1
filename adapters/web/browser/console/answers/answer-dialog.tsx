import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AnswerReview, AnswerSource, TypedAnswer } from "../../../answer-types.ts";
import { Part } from "../../parts.tsx";
import { reasonFor } from "../../server.ts";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { send, useCommand, useLive } from "../api.ts";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { useAfterTyping } from "../records/typing.ts";
import "./answers.css";

interface FormProps {
  from: AnswerSource;
  proposed: TypedAnswer;
  onPublished(): void;
  onClose(): void;
}

function Preview({ review: { questions, body, problem, notes } }: { review: AnswerReview }): VNode {
  return (
    <>
      <section class="answer-preview" aria-label="What will be public">
        <p class="quiet small">Anyone who asks will see this</p>
        <div class="words" dir="auto">
          {body.map((part, index) => (
            <Part key={index} part={part} onPress={undefined} />
          ))}
          {questions[0] && <p class="quiet">Source: {questions[0]}</p>}
        </div>
      </section>
      <div class="stack" role="status">
        {[...(problem ? [problem] : []), ...notes].map((note) => (
          <p key={note} class="notice caution">
            {note}
          </p>
        ))}
      </div>
    </>
  );
}

function AnswerForm({ from, proposed, onPublished, onClose }: FormProps): VNode {
  const [typed, setTyped] = useState(proposed);
  const [reviewed, setReviewed] = useState<{ of: TypedAnswer; review: AnswerReview }>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef(typed);
  latest.current = typed;
  const { run, problem, isBusy } = useCommand("answers");

  async function check(): Promise<AnswerReview | undefined> {
    try {
      const review = await send<AnswerReview>("answers/review", { from, ...typed });
      if (latest.current === typed) setReviewed({ of: typed, review });
      setFailure(undefined);
      return review;
    } catch (error) {
      setFailure(reasonFor(error));
    }
  }
  useAfterTyping(JSON.stringify(typed), check);

  async function publish(): Promise<void> {
    // A press that comes before the preview has caught up must not get past a warning that nobody has seen.
    const review = reviewed?.of === typed ? reviewed.review : await check();
    if (!review || review.notes.some((note) => !reviewed?.review.notes.includes(note))) return;
    if (await run({ from, ...typed, version: review.version })) onPublished();
    else await check();
  }

  const field = (name: keyof TypedAnswer, label: string, rows: number): VNode => (
    <label class="field">
      <span>{label}</span>
      <textarea
        dir="auto"
        rows={rows}
        value={typed[name]}
        onInput={({ currentTarget }) => setTyped({ ...typed, [name]: currentTarget.value })}
      />
    </label>
  );
  return (
    <DialogForm
      yes="Publish"
      problem={problem ?? failure}
      isBusy={isBusy}
      onSubmit={publish}
      onCancel={onClose}
    >
      {field("questions", "Question (put each other way to ask it on a line of its own)", 2)}
      {field("answer", "Answer", 5)}
      {reviewed ? <Preview review={reviewed.review} /> : <p class="quiet">Making the preview…</p>}
    </DialogForm>
  );
}

function AnswerDialog({ title, ...form }: Omit<FormProps, "proposed"> & { title: string }): VNode {
  const proposal = useLive<TypedAnswer>(`answers/proposal?from=${form.from}`);
  // What is being typed outlasts a reload that fails.
  const [proposed, setProposed] = useState<TypedAnswer>();
  useEffect(() => setProposed((first) => first ?? proposal.value), [proposal.value]);
  return (
    <Dialog title={title} onClose={form.onClose}>
      {proposed ? <AnswerForm {...form} proposed={proposed} /> : <LoadState {...proposal} />}
    </Dialog>
  );
}

interface ButtonProps {
  from: AnswerSource;
  label: string;
  /** For a list, where many buttons have one label. */
  about?: string;
  isLink?: boolean;
  onPublished?(): void;
}

/** Only a lead sees it. */
export function AnswerButton({ from, label, about, isLink, onPublished }: ButtonProps): VNode | null {
  const [state, setState] = useState<"closed" | "open" | "published">("closed");
  if (useMe().role !== "lead") return null;
  function published(): void {
    setState("published");
    onPublished?.();
  }
  return (
    <div class="row answer-button">
      <button
        type="button"
        class={isLink ? "link small" : undefined}
        aria-label={about && `${label}: ${about}`}
        onClick={() => setState("open")}
      >
        {label}
      </button>
      {state === "published" && isLink && (
        <a class="small" href="#answers">
          Published
        </a>
      )}
      {state === "open" && (
        <AnswerDialog title={label} from={from} onPublished={published} onClose={() => setState("closed")} />
      )}
    </div>
  );
}

/** Under the bot's answer, or a reply from staff. An entry's id ends with its letter and its row's id. */
export function SaveEntry({ id, isBots }: { id: string; isBots: boolean }): VNode {
  const label = isBots ? "Correct this answer" : "Save as the answer";
  return <AnswerButton from={id.replace(/^-?\d+/, "")} label={label} isLink />;
}
