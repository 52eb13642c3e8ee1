// The public interface: what a program needs to run the service with its own subscribers to ticket events.

export { loadConfig } from "./app/config.ts";
export { startService } from "./app/service.ts";
export { openStorage } from "./app/storage.ts";
export { readEnvironment } from "./infra/config/environment.ts";
export { createLog } from "./infra/log.ts";
export type { TicketEvent, TicketSubscriber, TicketUpdate } from "./tickets/events.ts";
export type { TicketState } from "./tickets/ticket.ts";
