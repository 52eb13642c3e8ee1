import { BookmarkCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SavedAnswerRow, SavedAnswersPage } from "../../../answer-types.ts";
import { Part } from "../../parts.tsx";
import { Empty } from "../../ui/blocks.tsx";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { useCommand, useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { Pager } from "../pager.tsx";
import { AnswerButton } from "./answer-dialog.tsx";

interface Props {
  saved: SavedAnswerRow;
  reload(): void;
}

function DeleteButton({ saved: { id, questions }, reload }: Props): VNode {
  const [isAsking, setAsking] = useState(false);
  const { run, problem, isBusy } = useCommand("answers/delete", reload);
  const close = (): void => setAsking(false);
  return (
    <>
      <button type="button" aria-label={`Delete: ${questions[0]}`} onClick={() => setAsking(true)}>
        Delete
      </button>
      {isAsking && (
        <Dialog title={`Delete saved answer ${id}?`} onClose={close}>
          <DialogForm
            yes="Delete"
            problem={problem}
            isBusy={isBusy}
            startsOnCancel
            onSubmit={() => run({ id })}
            onCancel={close}
          >
            <p>The bot will go back to the help pages for “{questions[0]}”. This cannot be undone.</p>
          </DialogForm>
        </Dialog>
      )}
    </>
  );
}

function Row({ saved, reload }: Props): VNode {
  const { id, questions, body, savedBy, savedAt } = saved;
  const [question, ...others] = questions;
  const isLead = useMe().role === "lead";
  return (
    <li>
      <div class="grows saved-answer" dir="auto">
        <b>{question}</b>
        {others.length > 0 && (
          <p class="quiet small">Also asked as {others.map((one) => `“${one}”`).join(", ")}</p>
        )}
        <div class="words">
          {body.map((part, index) => (
            <Part key={index} part={part} onPress={undefined} />
          ))}
        </div>
        <p class="quiet small">
          Answer {id} · {savedBy && `${savedBy} · `}
          <Time at={savedAt} />
        </p>
      </div>
      <AnswerButton from={`a${id}`} label="Edit" about={question} onPublished={reload} />
      {isLead && <DeleteButton saved={saved} reload={reload} />}
    </li>
  );
}

export function SavedAnswers({ query }: PageAddress): VNode {
  const live = useLive<SavedAnswersPage>(`answers${queryText({ page: query.page })}`);
  const { value, reload } = live;
  return (
    <Frame
      title="Saved answers"
      about="The bot gives these to anyone who asks, ahead of the help pages."
      topOn={query.page}
    >
      <LoadState {...live} />
      {value?.total === 0 && (
        <Empty icon={BookmarkCheck} title="No answer has been saved yet">
          A lead can correct the bot or save a reply in any ticket, or answer one of the{" "}
          <a href="#unanswered">help gaps</a>.
        </Empty>
      )}
      {value && value.total > 0 && (
        <ul class="card lines wraps">
          {value.rows.map((saved) => (
            <Row key={saved.id} saved={saved} reload={reload} />
          ))}
        </ul>
      )}
      {value && <Pager of="answers" list={value} hrefOf={(page) => hrefOf("answers", { page })} />}
    </Frame>
  );
}
