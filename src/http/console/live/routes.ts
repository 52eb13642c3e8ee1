import express, { Router } from "express";
import { z } from "zod";
import { sendSignal } from "../../../infra/postgres/changes.ts";
import { Refusal } from "../../browser-rules.ts";
import { MAX_BODY_BYTES } from "../../webhooks.ts";
import { read, recordId } from "../input.ts";
import { requireSignIn } from "../session.ts";
import { ConsoleFeed } from "./feed.ts";
import { ConsoleStream, type StreamOptions } from "./stream.ts";

const LIMITS = { person: 20, all: 1000 };

const answeringRequest = z.object({ ticketId: recordId, isAnswering: z.boolean() });

export interface LiveOptions extends StreamOptions {
  /** Aborted when the server is about to close. */
  closing: AbortSignal;
}

function refuseIfFull(open: ConsoleStream[], personId: string): void {
  if (open.filter((stream) => stream.personId === personId).length >= LIMITS.person)
    throw new Refusal(429, `The limit is ${LIMITS.person} open consoles for one person. Close another.`);
  if (open.length >= LIMITS.all)
    throw new Refusal(429, `The limit is ${LIMITS.all} open consoles for this server. Try again soon.`);
}

/** The console's stream of events, and what a page tells its colleagues' pages. Made once for a process. */
export function liveRoutes(options: LiveOptions): Router {
  const { changes, closing, session } = options;
  const feed = new ConsoleFeed(changes);
  const streams = new Set<ConsoleStream>();
  closing.addEventListener("abort", () => {
    for (const stream of streams) stream.end();
  });

  return Router()
    .get("/events", async (request, response) => {
      const signedIn = await requireSignIn(session(), request);
      if (response.closed) return;
      refuseIfFull([...streams], signedIn.person.id);
      const stream = new ConsoleStream(request, response, signedIn, options);
      streams.add(stream);
      response.once("close", () => {
        streams.delete(stream);
        feed.remove(stream);
      });
      if (closing.aborted || request.method === "HEAD") stream.end();
      else feed.add(stream);
    })
    .post("/answering", express.json({ limit: MAX_BODY_BYTES }), async (request, response) => {
      const { id, name } = (await requireSignIn(session(), request)).person;
      const given = read(answeringRequest, request.body);
      await sendSignal(session().db, { type: "answering", person: { id, name }, ...given });
      response.json({});
    });
}
