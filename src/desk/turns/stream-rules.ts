import { inPlace } from "../../domain/adapter.ts";
import { rightsAndReadersKey } from "../../domain/people.ts";
import { say } from "../../domain/reply.ts";
import type { ShowWords, TurnMessage } from "../../domain/turn.ts";
import type { Transaction } from "../../infra/postgres/database.ts";
import { SECOND_MS } from "../../infra/time.ts";
import type { Outbox } from "../../messaging/outbox/outbox.ts";
import { replaceStream } from "../../messaging/outbox/store.ts";
import type { TurnAttempt } from "../../messaging/turns/runner.ts";
import type { TurnEnding } from "../../messaging/turns/store.ts";
import type { Identity } from "../../people/identity.ts";

const SLOW_MS = 2 * SECOND_MS;

export interface StreamRulesOptions {
  outbox: Outbox;
  identity: Identity;
  /** The operator lets answers be shown as they are written. */
  streamsWords: boolean;
}

/** What the asker sees of a turn before it ends, and how that becomes its reply. */
export class StreamRules {
  private readonly options: StreamRulesOptions;

  constructor(options: StreamRulesOptions) {
    this.options = options;
  }

  /** Lets `work` show its words in a private chat, until a person takes over. Where the platform has only a sign of progress, a slow one gets that. */
  async during<Result>(
    attempt: TurnAttempt,
    message: TurnMessage,
    isOvertaken: () => Promise<boolean>,
    work: (showWords: ShowWords | undefined) => Promise<Result>,
  ): Promise<Result> {
    const { stream } = attempt;
    if (stream.shows !== "progress") return work(this.wordsShower(attempt, message, isOvertaken));
    let showing: Promise<boolean> | undefined;
    const slowness = setTimeout(() => {
      showing = stream.show(message.voice.wording("working"));
    }, SLOW_MS);
    try {
      return await work(undefined);
    } finally {
      clearTimeout(slowness);
      await showing;
    }
  }

  /** The same attempt, with a commit that also leaves any stream to the outbox, however the turn ends. */
  closedByCommit(attempt: TurnAttempt, message: TurnMessage): TurnAttempt {
    const commit: TurnAttempt["commit"] = (run) =>
      attempt.commit(async (tx) => {
        const ending = await run(tx);
        await this.leaveToOutbox(tx, attempt, message, ending);
        return ending;
      });
    return { ...attempt, commit };
  }

  private wordsShower(
    { stream, adapter }: TurnAttempt,
    { caller, place }: TurnMessage,
    isOvertaken: () => Promise<boolean>,
  ): ShowWords | undefined {
    const { identity, streamsWords } = this.options;
    if (!streamsWords || stream.shows !== "words" || caller.audience.kind !== "private") return undefined;
    // The check that a post gets just before it is sent.
    const guard = { place, asker: caller.person.id, audienceKey: rightsAndReadersKey(caller), withheld: [] };
    const mayShow = async (): Promise<boolean> =>
      (await identity.currentReaders(adapter, guard)) === guard.audienceKey && !(await isOvertaken());
    return async (text) => (await mayShow().catch(() => false)) && stream.show(text);
  }

  private async leaveToOutbox(
    tx: Transaction,
    attempt: TurnAttempt,
    { conversationId, place, voice }: TurnMessage,
    { report }: TurnEnding,
  ): Promise<void> {
    const stream = await attempt.stream.take(tx);
    if (!stream) return;
    const body = [say(voice.wording("answer_stopped"))];
    if (report?.replyId && (await replaceStream(tx, report.replyId, stream, body))) return;
    const id = await this.options.outbox.post(tx, {
      kind: "reply",
      conversationId,
      to: inPlace(place),
      body,
    });
    await replaceStream(tx, id, stream, body);
  }
}
