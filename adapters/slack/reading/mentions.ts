import type { Nodes, Text } from "mdast";

/** What is needed to show a message's mentions. */
export interface Names {
  botUsers: string[];
  /** Of channels and groups, by id. Rich text has only their ids. */
  labels: Map<string, string>;
}

type Mention = Text & { user: string };

/** `text` is the message's mrkdwn copy. */
export function namesIn(text: string, botUsers: string[]): Names {
  const labelled = text.matchAll(/<(?:#|!subteam\^)(\w+)\|@?([^<>]+)>/g);
  return { botUsers, labels: new Map([...labelled].map(([, id = "", label = ""]) => [id, label])) };
}

/** An id would mean nothing to a reader. */
export function channelName(label: string | undefined): string {
  return label ? `#${label}` : "a channel";
}

export function groupName(label: string | undefined): string {
  return label ? `@${label.replace(/^@/, "")}` : "a group";
}

/** The bot's own is no part of what is asked of it. */
export function mention(user: string, { botUsers }: Names, label = user): Mention {
  return { type: "text", value: botUsers.includes(user) ? "" : `@${label}`, user };
}

/** The mentions that are the writer's own, and those that they only quote. */
export function mentionsIn(nodes: Nodes[], isQuoted = false): (Mention & { isQuoted: boolean })[] {
  return nodes.flatMap((node) => {
    if ("children" in node) return mentionsIn(node.children, isQuoted || node.type === "blockquote");
    return "user" in node ? { ...(node as Mention), isQuoted } : [];
  });
}
