import { AgentCard } from "@a2a-js/sdk";
import { PACKAGE } from "../../src/infra/package-path.ts";

const SKILLS = [
  [
    "help",
    "Answer from the help centre",
    "Answers how-to questions, with sources.",
    "How do I download an invoice?",
  ],
  [
    "accounts",
    "Look up and change accounts",
    "Shows a customer's record, and changes contact details once confirmed.",
    "Change my email to ada@example.com",
  ],
  [
    "tickets",
    "Open and follow tickets",
    "Opens a ticket for a problem, and tells how tickets stand.",
    "What is the status of my tickets?",
  ],
  [
    "escalation",
    "Reach a person",
    "Hands a dispute or a hard case to the support team.",
    "I was charged twice",
  ],
];

export function agentCard(name: string, url: string): AgentCard {
  return AgentCard.fromJSON({
    name,
    description: "A support desk. What it shows and does depends on whose token is used.",
    version: PACKAGE.version,
    supportedInterfaces: ["1.0", "0.3"].map((protocolVersion) => ({
      url,
      protocolBinding: "JSONRPC",
      protocolVersion,
    })),
    capabilities: { streaming: false, pushNotifications: false },
    securitySchemes: {
      token: { httpAuthSecurityScheme: { scheme: "Bearer", description: "From `deskhand token create`" } },
    },
    securityRequirements: [{ schemes: { token: { list: [] } } }],
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: SKILLS.map(([id, skill, description, example]) => ({
      id,
      name: skill,
      description,
      tags: ["support", id],
      examples: [example],
    })),
  });
}
