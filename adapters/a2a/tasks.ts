import { Task, TaskState } from "@a2a-js/sdk";
import type { MessageOutcome } from "../../src/domain/adapter.ts";
import type { Press } from "../../src/domain/message.ts";
import type { MessageProgress } from "../../src/domain/message-progress.ts";
import { type Button, buttonsIn, type Reply, replyAsText } from "../../src/domain/reply.ts";

/** What is kept of a task. The rest is read from its latest message's outcome. */
export interface TaskRecord {
  contextId: string;
  messageKey: string;
  isCancelled: boolean;
}

function cancelAmong(buttons: Button[]): Press | undefined {
  return buttons.find(({ press }) => press.action === "cancel")?.press;
}

export function cancelButton({ reply }: MessageOutcome): Press | undefined {
  return cancelAmong(buttonsIn(reply));
}

export function stateOf({ isCancelled }: TaskRecord, { status, buttons }: MessageProgress): TaskState {
  if (status === "pending") return TaskState.TASK_STATE_WORKING;
  if (status === "failed") return TaskState.TASK_STATE_FAILED;
  if (isCancelled) return TaskState.TASK_STATE_CANCELED;
  return cancelAmong(buttons) ? TaskState.TASK_STATE_INPUT_REQUIRED : TaskState.TASK_STATE_COMPLETED;
}

function partsOf(reply: Reply): object[] {
  const buttons = buttonsIn(reply).map(({ label, press }) => ({ label, ...press }));
  return [{ text: replyAsText(reply) }, ...(buttons.length > 0 ? [{ data: { buttons } }] : [])];
}

/** The history holds the latest message, its reply, and what staff have written since. */
export function toTask(
  id: string,
  record: TaskRecord,
  outcome: MessageOutcome,
  historyLength?: number,
): Task {
  const { contextId, messageKey } = record;
  const { text, reply, notices, at } = outcome;
  const message = (role: string, parts: object[], index: number): object => ({
    messageId: `${messageKey}.${index}`,
    contextId,
    taskId: id,
    role,
    parts,
  });
  const answers = [reply, ...notices]
    .filter(({ length }) => length > 0)
    .map((said, index) => message("ROLE_AGENT", partsOf(said), index + 1));
  const history = [message("ROLE_USER", [{ text }], 0), ...answers];
  const state = stateOf(record, { ...outcome, buttons: buttonsIn(reply) });
  return Task.fromJSON({
    id,
    contextId,
    status: { state, message: answers.at(-1), timestamp: at.toISOString() },
    artifacts:
      state === TaskState.TASK_STATE_COMPLETED && reply.length > 0
        ? [{ artifactId: "answer", name: "answer", parts: partsOf(reply) }]
        : [],
    history: history.slice(Math.max(history.length - (historyLength ?? history.length), 0)),
  });
}
