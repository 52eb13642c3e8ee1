const THREAD = ";messageid=";
const GROUP_CHAT = /@(?:thread\.v2|unq\.gbl\.spaces)$/;

export function isGroupChat(conversation: string): boolean {
  return GROUP_CHAT.test(conversation);
}

/** A thread's conversation id is its channel's, followed by the id of its first message. */
export function splitThread(conversation: string): { channel: string; thread: string | undefined } {
  const [channel = "", thread] = conversation.split(THREAD);
  return { channel, thread };
}

export function withoutThread(conversation: string): string {
  return splitThread(conversation).channel;
}

/** A group chat has no threads, also when it serves as triage. */
export function withThread(channel: string, thread: string | null): string {
  return thread === null || isGroupChat(channel) ? channel : `${channel}${THREAD}${thread}`;
}
