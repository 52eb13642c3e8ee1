import querystring from "node:querystring";
import { type CookieOptions, type Request, Router } from "express";
import { DEMO_LEAD } from "../../demo/staff.ts";
import { type Adapters, TERMINAL } from "../../domain/adapter.ts";
import { type Person, splitAddress } from "../../domain/people.ts";
import type { Sql } from "../../infra/postgres/database.ts";
import type { Identity } from "../../people/identity.ts";
import { findSession, SESSION_MS, signIn, signOut } from "../../people/sign-ins.ts";
import { Refusal } from "../browser-rules.ts";

const COOKIE = "deskhand_session";
/** Tabs share the cookie, so each says whom it takes itself to be, by their URI-encoded id. */
const PERSON_HEADER = "x-deskhand-person";

export interface SessionOptions {
  db: Sql;
  adapters: Adapters;
  identity: Pick<Identity, "staffMember">;
  publicUrl(): string;
  isDemo(request: Request): boolean;
}

function secretIn({ headers }: Request): string {
  return new RegExp(`(?:^|; )${COOKIE}=([\\w-]+)`).exec(headers.cookie ?? "")?.[1] ?? "";
}

/** Someone who signed in from a chat must still be staff there. A link from the command line has nobody to ask. */
export async function stillStaff(
  { adapters, identity }: SessionOptions,
  holder: Person,
): Promise<Person | null> {
  const { platform } = splitAddress(holder.id);
  if (!platform || platform === TERMINAL) return holder;
  const adapter = adapters.get(platform);
  return adapter ? identity.staffMember(adapter, holder.id) : null;
}

export interface SignedIn {
  person: Person;
  /** Null for the demo's lead, who needs no session. */
  leftMs: number | null;
}

export async function signedInAs(options: SessionOptions, request: Request): Promise<SignedIn | null> {
  const session = await findSession(options.db, secretIn(request));
  const person = session && (await stillStaff(options, session.person));
  if (person) return { person, leftMs: session.leftMs };
  return options.isDemo(request) ? { person: DEMO_LEAD, leftMs: null } : null;
}

export async function requireSignIn(options: SessionOptions, request: Request): Promise<SignedIn> {
  const signedIn = await signedInAs(options, request);
  if (!signedIn) throw new Refusal(401, "You are not signed in.");
  const expected = request.get(PERSON_HEADER);
  if (expected !== undefined && querystring.unescape(expected) !== signedIn.person.id)
    throw new Refusal(401, "Someone else has signed in with this browser.");
  return signedIn;
}

/** Signs in and out, and lets nothing past without a member of staff, who is then in `response.locals.person`. */
export function sessionRoutes(options: SessionOptions): Router {
  const { db, publicUrl } = options;
  const cookie = ({ secure }: Request): CookieOptions => ({
    httpOnly: true,
    sameSite: "strict",
    path: "/console",
    secure: secure || publicUrl().startsWith("https:"),
  });
  return Router()
    .post("/sign-in", async (request, response) => {
      const session = await signIn(db, String(request.body?.secret));
      if (!session) throw new Refusal(401, "That link is wrong, has expired or has been used.");
      response.cookie(COOKIE, session, { ...cookie(request), maxAge: SESSION_MS }).json({});
    })
    .use(async (request, response, next) => {
      response.locals.person = (await requireSignIn(options, request)).person;
      next();
    })
    .get("/me", (_request, response) =>
      response.json({ ...response.locals.person, canSignOut: response.locals.person !== DEMO_LEAD }),
    )
    .post("/sign-out", async (request, response) => {
      await signOut(db, secretIn(request));
      response.clearCookie(COOKIE, cookie(request)).json({});
    });
}
