import {
  CircleCheck,
  CircleMinus,
  CirclePause,
  CloudOff,
  type LucideIcon,
  TriangleAlert,
} from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { DeskState, ServicePart } from "../../../operations-types.ts";
import { Problem } from "../../ui/blocks.tsx";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { Time } from "../../ui/time.tsx";
import { useCommand, useLive } from "../api.ts";
import { useEvents } from "../events.ts";
import { Frame } from "../frame.tsx";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { useDeskState } from "./desk-state.ts";
import { Waiting } from "./waiting.tsx";
import "./health.css";

const WHILE_PAUSED = "Only staff are answered, and everyone else's requests go to triage for a person.";
const STATES: Record<ServicePart["state"], [label: string, tone: string, icon: LucideIcon]> = {
  working: ["Working", "good", CircleCheck],
  failing: ["Not working", "alarm", TriangleAlert],
  unused: ["Not in use", "", CircleMinus],
};

interface VerdictProps {
  tone: string;
  icon: LucideIcon;
  title: string;
  control?: ComponentChildren;
  children: ComponentChildren;
}

function Verdict({ tone, icon: Icon, title, control, children }: VerdictProps): VNode {
  return (
    <div class="card verdict">
      <span class={`notice ${tone}`}>
        <Icon />
      </span>
      <div class="grows">
        <h2>{title}</h2>
        <p class="quiet">{children}</p>
      </div>
      {control}
    </div>
  );
}

function PauseControl({ isPaused, reload }: { isPaused: boolean; reload(): void }): VNode {
  const [isAsking, setAsking] = useState(false);
  const pause = useCommand("desk/pause", reload);
  const resume = useCommand("desk/pause", reload);
  const close = (): void => setAsking(false);
  async function pauseBot(): Promise<void> {
    if (await pause.run({ paused: true })) close();
  }
  if (useMe().role !== "lead")
    return <p class="quiet small">A lead can {isPaused ? "resume" : "pause"} the bot.</p>;
  return (
    <div class="stack">
      <button
        type="button"
        class={isPaused ? "primary" : ""}
        onClick={() => (isPaused ? resume.run({ paused: false }) : setAsking(true))}
      >
        {isPaused ? "Resume the bot" : "Pause the bot"}
      </button>
      <Problem text={resume.problem} />
      {isAsking && (
        <Dialog title="Pause the bot?" onClose={close}>
          <DialogForm
            yes="Pause"
            problem={pause.problem}
            isBusy={pause.isBusy}
            startsOnCancel
            onSubmit={pauseBot}
            onCancel={close}
          >
            <p>{WHILE_PAUSED} It stays paused until a lead resumes it.</p>
          </DialogForm>
        </Dialog>
      )}
    </div>
  );
}

function Summary({ state: { pause, parts }, reload }: { state: DeskState; reload(): void }): VNode {
  const control = <PauseControl isPaused={pause !== null} reload={reload} />;
  if (pause)
    return (
      <Verdict tone="caution" icon={CirclePause} title="The bot is paused" control={control}>
        {pause.by ? `Paused by ${pause.by}, since ` : "Paused since "}
        <Time at={pause.since} />. {WHILE_PAUSED}
      </Verdict>
    );
  const failing = parts.filter(({ state }) => state === "failing");
  if (failing.length > 0)
    return (
      <Verdict tone="alarm" icon={TriangleAlert} title="Something needs attention" control={control}>
        Not working: {failing.map(({ name }) => name).join(", ")}. The list below says what to do.
      </Verdict>
    );
  return (
    <Verdict tone="good" icon={CircleCheck} title="Everything is working" control={control}>
      The bot is answering.
    </Verdict>
  );
}

function Part({ name, state, text, cause, remedy }: ServicePart): VNode {
  const [label, tone, Icon] = STATES[state];
  return (
    <li>
      <div class="grows">
        <div class="row">
          <b class="grows">{name}</b>
          <span class={`badge ${tone}`}>
            <Icon />
            {label}
          </span>
        </div>
        <p class={cause ? "" : "quiet"}>{text}</p>
        {cause && (
          <dl class="facts small">
            <dt>Cause</dt>
            <dd>{cause}</dd>
            <dt>What to do</dt>
            <dd>{remedy}</dd>
          </dl>
        )}
      </div>
    </li>
  );
}

function IssueProblems(): VNode | null {
  const { value: problems } = useLive<string[]>("desk/issue-problems", { tickets: true, health: true });
  if (!problems?.length) return null;
  return (
    <>
      <h2>Issues that need someone</h2>
      <ul class="card lines" aria-label="Issues that need someone">
        {problems.map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
    </>
  );
}

export function Health(): VNode {
  const desk = useDeskState();
  const [cut, setCut] = useState<"offline" | "interrupted" | null>(null);
  useEvents(({ type }) => {
    if (type === "offline" || type === "interrupted") setCut(type);
    if (type === "ready") setCut(null);
  });
  // What was last heard is no longer known to be true, so none of it is shown.
  const isUnknown = cut !== null || desk.problem !== undefined;
  return (
    <Frame title="Health" about="Whether the bot is answering, and what to do if it is not.">
      {isUnknown && (
        <Verdict
          tone="alarm"
          icon={CloudOff}
          title={cut === "interrupted" ? "Deskhand has lost its database" : "Deskhand cannot be reached"}
          control={
            !cut && (
              <button type="button" onClick={desk.reload}>
                Try again
              </button>
            )
          }
        >
          Customers may be getting no answers. Have whoever runs Deskhand check that it and Postgres are
          running; “deskhand doctor” names the cause.
        </Verdict>
      )}
      {!isUnknown && <LoadState {...desk} />}
      {!isUnknown && desk.value && (
        <>
          <Summary state={desk.value} reload={desk.reload} />
          <Waiting />
          <IssueProblems />
          <h2>Parts of the service</h2>
          <ul class="card lines service-parts">
            {desk.value.parts.map((part) => (
              <Part key={part.name} {...part} />
            ))}
          </ul>
        </>
      )}
    </Frame>
  );
}
