import type { Settings } from "./settings.ts";

/** The settings page and `.env.example` are made from these. */
export const SETTINGS_HELP: Record<keyof Settings, string> = {
  HOST: "Where to listen",
  PORT: "The port of a process that takes messages in",
  PUBLIC_URL: "Where others reach the service, for sign-in links and the agent card",
  WORKER_PORT: "Where a worker serves health and metrics. 0 is any free port",
  WORKER_CONCURRENCY: "Questions that a process answers at once. Raise it with a slow model",
  METRICS_TOKEN: "A bearer token that `/metrics` then requires",
  LOG_LEVEL: "`debug`, `info`, `warn`, `error` or `silent`. Unless set, `info` for `start` and else `error`",
  DATA_DIR: "The embedded database, caches and saved charts",
  DATABASE_URL:
    "Postgres 15 or later, in place of the embedded one. It must be a direct connection or a session pooler; see docs/hosting.md",
  DATABASE_CONNECTIONS:
    "The most connections to Postgres that one process takes in all. At least 7, or 3 with `REDIS_URL`",
  REDIS_URL: "Puts the queue on Redis. Cluster mode must be off. Set `maxmemory-policy noeviction`",
  ANALYTICS_DATABASE_URL: "Another Postgres for staff's questions of the data",
  CHART_FONT: "A font file for chart labels that DejaVu Sans lacks",
  DESKHAND_ENCODER:
    "A local model that reads meaning: `off`, `on`, a Hugging Face name or a folder. Off unless set, but on in the demo",
  HF_ENDPOINT: "The hub, or a mirror of it, that the encoder is fetched from",
  DESKHAND_TRIAGE: "Where escalations go: a channel as PLATFORM:ID, or `web:console`",
  DESKHAND_LEADS: "A comma list of people and user groups, each as PLATFORM:ID",
  DESKHAND_STAFF:
    "The same; also staff channels, and PLATFORM:members for every full member of your workspace",
  DESKHAND_CONFIG: "The policy file, if it is not `deskhand.yaml`",
  DESKHAND_CONTAINER: "The Docker image sets it to `on`, so that errors give the remedy for a container",
  DESKHAND_PHRASES: "A file of your own example phrases for the router",
  OPENAI_API_KEY: "Turns on the model",
  OPENAI_BASE_URL: "Any compatible server. It turns on the model without a key too",
  OPENAI_MODEL: "It must support tool calls",
  OPENAI_ROUTER_MODEL: "A cheaper model, for planning reports and translating the bot's lines",
  OPENAI_REASONING_EFFORT:
    "How hard a reasoning model thinks: `none`, `minimal`, `low`, `medium`, `high`, `xhigh` or `max`",
  OPENAI_EMBEDDING_MODEL: "Adds embeddings to the search of help pages",
  OPENAI_DAILY_TOKENS: "Chat tokens that all processes together may spend in a UTC day",
  OPENAI_TIMEOUT_SECONDS: "For all of a turn's model calls together",
  OPENAI_STREAMING: "`off` posts an answer whole, and not sentence by sentence as the model writes it",
  OPENAI_IMAGES: "`on` gives attached images to a model that takes them. Nothing in an image is masked",
};
