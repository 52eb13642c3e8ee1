import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type AgentCard,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  type SendMessageRequest,
  type Task,
  TaskState,
} from "@a2a-js/sdk";
import {
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler, ServerCallContext, User } from "@a2a-js/sdk/server";
import { z } from "zod";
import type { AdapterStore, Intake, MessageOutcome, Transcripts } from "../../src/domain/adapter.ts";
import { ACTIONS, type Content } from "../../src/domain/message.ts";
import type { ProgressReader } from "../../src/domain/message-progress.ts";
import { address } from "../../src/domain/people.ts";
import { sha256 } from "../../src/infra/hashing.ts";
import { SECOND_MS } from "../../src/infra/time.ts";
import { A2A } from "./adapter.ts";
import { choosePage } from "./listing.ts";
import { cancelButton, stateOf, type TaskRecord, toTask } from "./tasks.ts";

/** A blocking call looks often at first, and less often the longer it has waited. */
const FIRST_POLL_MS = 100;
const SLOWEST_POLL_MS = SECOND_MS;
const PLAIN_ID = /^[\x20-\x7e]{1,200}$/;

const pressSchema = z.object({ action: z.enum(ACTIONS), id: z.string().max(100) });

export interface A2aParts {
  card(): AgentCard;
  intake: Intake;
  store: AdapterStore;
  transcripts: Transcripts & ProgressReader;
}

export interface Caller extends User {
  hasHungUp(): boolean;
}

function contentOf({ parts }: Message): Content {
  const texts = parts.flatMap(({ content }) => (content?.$case === "text" ? [content.value] : []));
  const presses = parts.flatMap(
    ({ content }) => (content?.$case === "data" && pressSchema.safeParse(content.value).data) || [],
  );
  if (texts.length + presses.length < parts.length)
    throw new ContentTypeNotSupportedError("Send text, or a button's action and id as data.");
  const text = texts.join("\n");
  if (!text.trim() && !presses[0]) throw new RequestMalformedError("The message is empty.");
  return { text, ...(presses[0] && { press: presses[0] }) };
}

function userOf({ user }: ServerCallContext): string {
  return user?.userName ?? "";
}

function noneIfRemoved(error: unknown): [] {
  if (error instanceof TaskNotFoundError) return [];
  throw error;
}

function refuse(Kind: new () => Error): () => never {
  return () => {
    throw new Kind();
  };
}

/** A context is a conversation of the token's own. A task is one request in it, with any confirmation that follows. */
export class TaskHandler implements A2ARequestHandler {
  readonly getAuthenticatedExtendedAgentCard = refuse(ExtendedAgentCardNotConfiguredError);
  readonly sendMessageStream = refuse(UnsupportedOperationError);
  readonly resubscribe = refuse(UnsupportedOperationError);
  readonly createTaskPushNotificationConfig = refuse(PushNotificationNotSupportedError);
  readonly getTaskPushNotificationConfig = refuse(PushNotificationNotSupportedError);
  readonly listTaskPushNotificationConfigs = refuse(PushNotificationNotSupportedError);
  readonly deleteTaskPushNotificationConfig = refuse(PushNotificationNotSupportedError);

  private readonly parts: A2aParts;

  constructor(parts: A2aParts) {
    this.parts = parts;
  }

  async getAgentCard(): Promise<AgentCard> {
    return this.parts.card();
  }

  async sendMessage(
    { message, configuration }: SendMessageRequest,
    context: ServerCallContext,
  ): Promise<Task> {
    if (!message?.messageId) throw new RequestMalformedError("The message needs a messageId.");
    if (message.contextId && !PLAIN_ID.test(message.contextId))
      throw new RequestMalformedError("A contextId is up to 200 ASCII characters.");
    const user = userOf(context);
    const content = contentOf(message);
    // All ids follow from the message's, so that sending it again does nothing again.
    const digest = sha256(`${user}:${message.messageId}`).toString("hex").slice(0, 32);
    const messageKey = address(A2A, digest);
    const id = message.taskId || digest;
    const earlier = message.taskId ? await this.read(user, id) : null;
    if (earlier && message.contextId && message.contextId !== earlier.record.contextId)
      throw new RequestMalformedError("That task belongs to another context.");

    if (!(await this.parts.transcripts.outcomeOf(messageKey))) {
      if (earlier && !cancelButton(earlier.outcome))
        throw new UnsupportedOperationError(
          "That task waits for no input. Send the message with its contextId and no taskId.",
        );
      const contextId = earlier?.record.contextId ?? (message.contextId || digest);
      await this.submit(user, id, { contextId, messageKey, isCancelled: false }, content);
    }
    return configuration?.returnImmediately
      ? this.taskOf(user, id, configuration.historyLength)
      : this.awaitTask(context, id, configuration?.historyLength);
  }

  getTask({ id, historyLength }: GetTaskRequest, context: ServerCallContext): Promise<Task> {
    return this.taskOf(userOf(context), id, historyLength);
  }

  async cancelTask({ id }: { id: string }, context: ServerCallContext): Promise<Task> {
    const user = userOf(context);
    const { record, outcome } = await this.read(user, id);
    const press = cancelButton(outcome);
    if (!press) throw new TaskNotCancelableError("Only a task that waits for input can be cancelled.");
    await this.submit(
      user,
      id,
      { ...record, messageKey: address(A2A, randomUUID()), isCancelled: true },
      { text: "", press },
    );
    return this.awaitTask(context, id);
  }

  async listTasks(request: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const { store, transcripts } = this.parts;
    const { contextId, historyLength, includeArtifacts } = request;
    const user = userOf(context);
    const records = (await store.list<TaskRecord>(`task:${user}:`)).filter(
      ([, record]) => !contextId || record.contextId === contextId,
    );
    const progress = await transcripts.progressOf(records.map(([, { messageKey }]) => messageKey));
    const summaries = records.flatMap(([id, record]) => {
      // Retention and erasure remove a task's message.
      const found = progress.get(record.messageKey);
      return found ? { id, state: stateOf(record, found), atMs: found.at.getTime() } : [];
    });
    const { ids, ...paging } = choosePage(summaries, request);
    const tasks = await Promise.all(
      ids.map((id) => this.taskOf(user, id, historyLength).catch(noneIfRemoved)),
    );
    return {
      tasks: tasks.flat().map((task) => (includeArtifacts === false ? { ...task, artifacts: [] } : task)),
      ...paging,
    };
  }

  private async submit(user: string, id: string, record: TaskRecord, content: Content): Promise<void> {
    // The record goes first: a message is then never answered without a task to show for it.
    await this.parts.store.merge(`task:${user}:${id}`, record);
    const place = {
      platform: A2A,
      channel: `${user}/${record.contextId}`,
      kind: "direct",
      thread: null,
    } as const;
    await this.parts.intake.accept(
      {
        key: record.messageKey,
        sender: address(A2A, user),
        place,
        content,
        sentAt: new Date(),
        addressee: "bot",
        startsThread: false,
      },
      { atOnce: true },
    );
  }

  private async read(user: string, id: string): Promise<{ record: TaskRecord; outcome: MessageOutcome }> {
    const record = PLAIN_ID.test(id) ? await this.parts.store.get<TaskRecord>(`task:${user}:${id}`) : null;
    const outcome = record && (await this.parts.transcripts.outcomeOf(record.messageKey));
    if (!record || !outcome) throw new TaskNotFoundError();
    return { record, outcome };
  }

  private async taskOf(user: string, id: string, historyLength?: number): Promise<Task> {
    const { record, outcome } = await this.read(user, id);
    return toTask(id, record, outcome, historyLength);
  }

  /** Waits for as long as the caller does. The task goes on without them. */
  private async awaitTask(context: ServerCallContext, id: string, historyLength?: number): Promise<Task> {
    const caller = context.user as Caller;
    const started = performance.now();
    for (;;) {
      const task = await this.taskOf(userOf(context), id, historyLength);
      if (task.status?.state !== TaskState.TASK_STATE_WORKING || caller.hasHungUp()) return task;
      await sleep(Math.min(FIRST_POLL_MS + (performance.now() - started) / 50, SLOWEST_POLL_MS));
    }
  }
}
