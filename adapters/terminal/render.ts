import { styleText } from "node:util";
import { buttonsIn, type Reply, replyAsText } from "../../src/domain/reply.ts";
import { cleanText } from "../../src/domain/text.ts";
import type { TraceStep } from "../../src/domain/turn.ts";

export function dim(text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText("dim", text) : text;
}

/** In a chat, buttons are numbered from 1 through the reply, and pressed by typing `/1`. */
export function renderReply(reply: Reply, { withButtons }: { withButtons: boolean }): string {
  const numbered = buttonsIn(reply);
  const texts = reply.map((part) => {
    if (part.type !== "buttons") return replyAsText([part]);
    return withButtons
      ? part.buttons.map((button) => `[/${numbered.indexOf(button) + 1} ${button.label}]`).join("  ")
      : "";
  });
  return cleanText(texts.filter(Boolean).join("\n\n"));
}

export function renderEscalation(card: string): string {
  return `Escalation, as the leads see it:\n${cleanText(card).replace(/^/gm, "  │ ")}`;
}

export function renderTrace(trace: TraceStep[]): string {
  const lines = trace.flatMap(({ node, decision, ms, tools, model, tokens }) => [
    `${node.padEnd(14)}${String(ms).padStart(5)} ms  ${decision}`,
    ...(model ? [`${" ".repeat(24)}model: ${model}${tokens ? `, ${tokens} tokens` : ""}`] : []),
    ...tools.map((call) => `${" ".repeat(24)}${call.name}: ${call.outcome}, ${call.ms} ms`),
  ]);
  return dim(cleanText(lines.join("\n")));
}
