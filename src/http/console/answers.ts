import { Router } from "express";
import { z } from "zod";
import type { AnswerReview, SavedAnswersPage, TypedAnswer } from "../../../adapters/web/answer-types.ts";
import type { PagePart } from "../../../adapters/web/page-types.ts";
import { forPage } from "../../../adapters/web/render.ts";
import { withoutAddressing } from "../../desk/answers/personal.ts";
import { NO_ORIGIN, NO_SUCH_ANSWER, notesOn, type Proposal } from "../../desk/answers/publishing.ts";
import { ofEntry, ofGap } from "../../desk/answers/sources.ts";
import { allSavedAnswers } from "../../desk/answers/store.ts";
import { Refused } from "../../domain/errors.ts";
import { MAX_MESSAGE_LENGTH } from "../../domain/message.ts";
import { questionLines } from "../../domain/saved-answers.ts";
import { cleanText } from "../../domain/text.ts";
import { Refusal } from "../browser-rules.ts";
import { onceForRequest, refuseUnlessLead } from "./commands.ts";
import { read, recordId, requestKey } from "./input.ts";
import { paged } from "./operations/paging.ts";
import type { ConsoleOptions } from "./options.ts";

type Options = Pick<ConsoleOptions, "db" | "publishing">;

const source = z.object({ from: z.string().regex(/^[pmegad]\d{1,15}$/) });
const words = z.string().max(MAX_MESSAGE_LENGTH).transform(cleanText);
const typed = source.extend({ questions: words, answer: words });

function rendered(answer: string): PagePart[] {
  const body = [{ type: "markdown" as const, text: answer }];
  return forPage({ id: "", at: "", body, sender: null, press: null, isPending: false, file: null }).body;
}

function asRefusal(error: unknown): never {
  throw error instanceof Refused ? new Refusal(409, error.message) : error;
}

function editedId(from: string): number | null {
  return from.startsWith("a") ? Number(from.slice(1)) : null;
}

async function proposalFrom({ db, publishing }: Options, from: string): Promise<Proposal> {
  const [letter, id] = [from.charAt(0), from.slice(1)];
  if (letter !== "a")
    return publishing.propose(await (letter === "g" ? ofGap(db, id) : ofEntry(db, letter, id)));
  const saved = (await allSavedAnswers(db)).find((one) => one.id === editedId(from));
  if (!saved) throw new Refused(NO_SUCH_ANSWER);
  return { questions: saved.questions, answer: saved.answer, origin: NO_ORIGIN };
}

/** What a lead has typed is not lost when its source has gone meanwhile, as a gap does that a colleague closes. */
async function asTyped(
  options: Options,
  { from, questions, answer }: z.infer<typeof typed>,
): Promise<Proposal> {
  const { origin } = await proposalFrom(options, from).catch((error) => {
    if (error instanceof Refused) return { origin: NO_ORIGIN };
    throw error;
  });
  return { questions: questionLines(questions), answer: withoutAddressing(answer, origin.known), origin };
}

/** Any member of staff may list saved answers. The rest is for leads. */
export function answerRoutes(options: Options): Router {
  const { db, publishing } = options;
  return Router()
    .get("/answers", async ({ query }, response) => {
      const saved = await allSavedAnswers(db);
      const page = await paged(query.page, saved.length, (start, end) =>
        saved.slice(start, end).map(({ answer, savedAt, corrects: _, ...row }) => ({
          ...row,
          body: rendered(answer),
          savedAt: savedAt.toISOString(),
        })),
      );
      response.json(page satisfies SavedAnswersPage);
    })
    .get("/answers/proposal", async ({ query }, response) => {
      await refuseUnlessLead(db, response.locals.person, "save_answer");
      const { questions, answer } = await proposalFrom(options, read(source, query).from).catch(asRefusal);
      response.json({ questions: questions.join("\n"), answer } satisfies TypedAnswer);
    })
    .post("/answers/review", async ({ body }, response) => {
      await refuseUnlessLead(db, response.locals.person, "save_answer");
      const request = read(typed, body);
      const review = await publishing.review(db, await asTyped(options, request), editedId(request.from));
      const { questions, answer, problem, version } = review;
      response.json({
        questions,
        body: rendered(answer),
        problem,
        version,
        notes: notesOn(review),
      } satisfies AnswerReview);
    })
    .post("/answers", async ({ body }, response) => {
      const { person } = response.locals;
      await refuseUnlessLead(db, person, "save_answer");
      const request = read(typed.extend({ key: requestKey, version: z.string().default("") }), body);
      const proposal = { ...(await asTyped(options, request)), version: request.version };
      const published = onceForRequest(
        db,
        person,
        { key: request.key, action: "save_answer" },
        async (tx) => {
          const id = await publishing.publish(
            tx,
            { person, origin: "console" },
            proposal,
            editedId(request.from),
          );
          return { text: `Published as saved answer ${id}.` };
        },
      );
      response.json(await published.catch(asRefusal));
    })
    .post("/answers/delete", async ({ body }, response) => {
      const { person } = response.locals;
      await refuseUnlessLead(db, person, "delete_answer");
      const { id, key } = read(z.object({ id: recordId, key: requestKey }), body);
      const deleted = onceForRequest(db, person, { key, action: "delete_answer" }, async (tx) => {
        await publishing.remove(tx, { person, origin: "console" }, id);
        return { text: `Saved answer ${id} was deleted.` };
      });
      response.json(await deleted.catch(asRefusal));
    });
}
