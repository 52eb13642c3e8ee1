import { CircleCheck } from "lucide-preact";
import type { VNode } from "preact";
import type { UnansweredPage } from "../../../operations-types.ts";
import { Empty } from "../../ui/blocks.tsx";
import { hrefOf, type PageAddress, queryText } from "../address.ts";
import { AnswerButton } from "../answers/answer-dialog.tsx";
import { useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { LoadState } from "../load-state.tsx";
import { Pager } from "../pager.tsx";
import { PeriodPicker, periodInWords, periodQuery } from "./period.tsx";

export function Unanswered(address: PageAddress): VNode {
  const gaps = useLive<UnansweredPage>(
    `unanswered${queryText({ ...periodQuery(address), page: address.query.page })}`,
  );
  const value = useLastLoaded(gaps.value);
  return (
    <Frame
      title="Help gaps"
      about="What customers asked that the help pages missed, commonest first."
      topOn={address.query.page}
    >
      <div class="view-choices">
        <PeriodPicker address={address} shown={value?.period} />
      </div>
      <LoadState {...gaps} value={value} />
      {value && <p class="quiet small">{periodInWords(value.period)}</p>}
      {value?.note && <p class="notice">{value.note}</p>}
      {value?.total === 0 && (
        <Empty icon={CircleCheck} title="Nothing was missed in this period">
          A question shows here when no help page answers it, or the asker says that the answer did not help.
        </Empty>
      )}
      {value && value.total > 0 && (
        <ul class="card lines wraps">
          {value.rows.map(({ id, question, variants, unanswered, unhelpful }) => (
            <li key={question}>
              <div class="grows">
                <b>{question}</b>
                {variants.length > 0 && (
                  <p class="quiet small">Also asked as {variants.map((one) => `“${one}”`).join(", ")}</p>
                )}
              </div>
              {unanswered > 0 && <span class="badge">{unanswered} with no answer</span>}
              {unhelpful > 0 && <span class="badge">{unhelpful} not helped</span>}
              <AnswerButton from={`g${id}`} label="Answer" about={question} onPublished={gaps.reload} />
            </li>
          ))}
        </ul>
      )}
      {value && (
        <Pager
          of="questions"
          list={value}
          hrefOf={(page) => hrefOf("unanswered", { ...address.query, page })}
        />
      )}
    </Frame>
  );
}
