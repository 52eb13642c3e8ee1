import { mayRun, type Procedure } from "../../../src/domain/procedures.ts";
import { type Reply, say } from "../../../src/domain/reply.ts";
import type { HandoffReason } from "../../../src/domain/turn.ts";
import type { Ending, Plan, Progress, Wait } from "../../../src/procedures/progress.ts";
import { type Halt, type Question, walk } from "../../../src/procedures/walk.ts";
import { changeInWords } from "../../../src/tools/change-words.ts";
import { askAbout } from "../questions.ts";
import type { SupportResponse, TurnContext } from "../state.ts";
import { candidatesIn } from "../understand/procedures/candidates.ts";
import { askForValue } from "./asking.ts";
import { wantedBy } from "./waiting.ts";

const MOST_MISSES = 3;

/** One procedure in one turn: it walks the steps, and gathers what there is to say and to wait for. */
export class ProcedureRunner {
  readonly lines: Reply = [];
  question: Reply = [];
  choice: SupportResponse["choice"] = [];
  offerLabel: SupportResponse["offerLabel"] = null;
  waitsOn: { id: string; wait: Wait } | null = null;
  handoff: SupportResponse["handoff"] = null;
  /** For staff: why it was handed off, and what was done. */
  note: string | null = null;
  /** Of the approval that it resumes from, which is closed only at the commit. */
  ownApprovalKey: string | null = null;

  /** A ticket needs this message as well as the request. */
  quotesMessage = false;

  readonly progress: Progress;
  /** Undefined when its file has been removed. */
  readonly procedure: Procedure | undefined;
  private readonly turn: TurnContext;
  private readonly doneBefore: string[];

  constructor(procedure: Procedure | undefined, progress: Progress, turn: TurnContext) {
    this.procedure = procedure;
    this.progress = structuredClone(progress);
    this.turn = turn;
    this.doneBefore = [...progress.done];
    if (progress.done.length > 0) this.noteEarlierResults();
  }

  /** What its tools returned in earlier turns is about to be shown again. */
  noteEarlierResults(): void {
    this.turn.tools.forProcedure.noteUsedAgain(this.progress.sources);
  }

  /** Reads and checks, up to the next thing that needs a person. */
  async walk(): Promise<Halt> {
    const { procedure, progress, turn } = this;
    if (!procedure) return { kind: "failure", reason: "Its file has been removed." };
    if (!mayRun(procedure, turn.input.caller.person))
      return { kind: "failure", reason: "They may no longer run it." };
    if (procedure.version !== progress.version && progress.done.length > 0)
      return { kind: "failure", reason: "Its steps were changed while it was half done." };
    progress.version = procedure.version;
    const [mistake] = await turn.procedures.mistakesIn(procedure);
    if (mistake) return { kind: "failure", reason: mistake };

    const { halt, lines } = await walk({
      procedure,
      progress,
      tools: turn.tools.forProcedure,
      candidates: (spec, options) =>
        candidatesIn(
          progress.ownPart ?? progress.request,
          { spec, options, current: null },
          false,
          wantedBy(procedure, null),
        ),
    });
    this.lines.push(...lines.map(say));
    return halt;
  }

  /** Asks, ends or hands off, as the halt requires. */
  async meet(halt: Halt): Promise<void> {
    switch (halt.kind) {
      case "question":
        return this.ask(halt);
      case "change":
        return this.propose(halt.plan);
      case "no options":
        this.lines.push(this.turn.line("procedure_no_options", { label: halt.label }));
        return this.handOff("judgement", `It found no ${halt.label} to offer.`);
      case "hand_off":
        return this.handOff("judgement", halt.reason);
      case "failure":
        return this.fail(halt.reason);
      case "end":
        return this.end("refused");
    }
  }

  /** Keeps it for the next message. Once anything has been written it counts as done, and can only begin anew. */
  end(how: Ending): void {
    const { progress, turn } = this;
    const ending = progress.done.length > 0 ? "done" : how;
    progress.start = { path: [0], scope: { asker: progress.start.scope.asker } };
    this.waitsOn = { id: turn.input.turn.id, wait: { for: "follow-up", ending } };
  }

  async goOn(): Promise<void> {
    await this.meet(await this.walk());
  }

  /** Counts an answer that was of no use. False when that was one too many, and a person now has the request. */
  async mayAskAgain(name: string): Promise<boolean> {
    if (++this.progress.misses < MOST_MISSES) return true;
    const label = this.labelOf(name);
    this.lines.push(this.turn.line("procedure_gave_up", { label }));
    this.quotesMessage = true;
    await this.handOff("judgement", `It could not get the ${label}.`);
    return false;
  }

  labelOf(name: string): string {
    return this.procedure?.values.find((spec) => spec.name === name)?.label ?? name;
  }

  /** `isInDoubt` when a write was sent and never answered. */
  tellWhatWasDone(isInDoubt = false): void {
    const { line } = this.turn;
    if (this.doneBefore.length > 0)
      this.lines.push(line("procedure_done_before", { receipts: this.doneBefore.join(" ") }));
    const rest = this.progress.done.length > 0 ? "procedure_nothing_else_done" : "procedure_nothing_done";
    this.lines.push(line(isInDoubt ? "procedure_unknown" : rest));
  }

  async fail(reason: string, isInDoubt = false): Promise<void> {
    this.lines.push(this.turn.line("procedure_failed", { title: this.progress.title }));
    this.tellWhatWasDone(isInDoubt);
    await this.handOff("failure", reason, isInDoubt);
  }

  async handOff(reason: HandoffReason, why: string, isInDoubt = false): Promise<void> {
    const { tools, input } = this.turn;
    const { title, request, topic, values, done } = this.progress;
    const { text } = input.content;
    const isAboutMoney = topic.startsWith("billing_dispute.");
    const issue = this.quotesMessage && text ? `${request}\n${text}` : request;
    const priority = isAboutMoney || isInDoubt ? "high" : "medium";
    const filed = await tools.call<{ data?: { id: number } }>("create_ticket", { issue, topic, priority });
    this.handoff = { reason, request: issue, ticketId: (filed.success && filed.data?.id) || null };

    const given = Object.entries(values).map(([name, value]) => `${this.labelOf(name)} ${value}`);
    const nothingDone = isInDoubt ? "" : "Nothing was changed.";
    this.note = [
      `“${title}”${given.length > 0 ? ` (${given.join(", ")})` : ""}.`,
      done.length > 0 ? `Done: ${done.join(" ")}` : nothingDone,
      why,
    ]
      .filter(Boolean)
      .join(" ");
  }

  private async ask({ name, text, listed, refused, isRepeat }: Question): Promise<void> {
    const { progress, turn } = this;
    if (refused !== undefined) this.lines.push(turn.line("procedure_no_such", { value: refused }));
    if (!isRepeat) progress.misses = 0;
    else if (!(await this.mayAskAgain(name))) return;
    const { id } = await turn.tools.confirmations.askForProcedure({
      kind: "question",
      tool: "none",
      args: {},
      procedure: progress.procedure,
    });
    const wait = { for: "value" as const, name, question: text, listed };
    this.question = askForValue(id, wait, progress.options[name] ?? [], turn);
    this.waitsOn = { id, wait };
  }

  private async propose(plan: Plan): Promise<void> {
    const { progress, turn } = this;
    const { tools, line, character } = turn;
    const [first] = plan.calls;
    for (const call of plan.calls) {
      const checked = await tools.forProcedure.rehearse(call);
      if (!checked.success) return this.fail(`${call.tool} would fail: ${checked.error}`);
    }
    const account = await tools.forProcedure.accountNameOf(first);
    const words = changeInWords(plan.question, account, plan.unshown, character.wording);
    const asked = { kind: "change" as const, ...first, words, procedure: progress.procedure };
    if (await tools.confirmations.isWithLead(asked, this.ownApprovalKey)) {
      this.lines.push(line("procedure_awaits_lead", { title: progress.title }));
      return;
    }
    const confirmation = await tools.confirmations.askForProcedure(asked);
    progress.misses = 0;
    this.question = askAbout([confirmation], turn);
    this.waitsOn = { id: confirmation.id, wait: { for: "consent", plan, words } };
  }
}
