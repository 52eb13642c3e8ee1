export const ARCHIVED = "is_archived";

const IN_WORDS = new Map([
  [ARCHIVED, "the channel is archived"],
  ["channel_not_found", "the conversation is gone, or I am not in it"],
  ["not_in_channel", "I am not in the channel"],
  ["restricted_action", "the workspace does not let me post there"],
  ["restricted_action_read_only_channel", "the channel is read-only"],
  ["restricted_action_thread_locked", "the thread is locked"],
  ["cannot_reply_to_message", "that message takes no replies"],
  ["user_disabled", "their account is deactivated"],
  ["user_not_found", "their account is gone"],
  ["messages_tab_disabled", "the app's Messages tab is turned off"],
  ["missing_scope", "the app lacks a permission"],
]);

/** Why a post failed, for people in a chat. What is stored, and shown to an operator, stays the platform's own code. */
export function failureInWords(reason: string): string {
  return IN_WORDS.get(reason) ?? reason;
}
