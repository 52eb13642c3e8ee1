import { maybeOne, one, type Sql } from "../../infra/postgres/database.ts";

// How far each scene has been played, so that a process which was killed leaves the rest to the next.

export interface Progress {
  visitor: string;
  stepsPlayed: number;
  isOver: boolean;
  /** The last is the ticket in hand. */
  ticketIds: number[];
  /** The time, among its rows' times, that stands for the demo's opening. */
  opensAt: Date;
}

const COLUMNS = `visitor, steps_played as "stepsPlayed", is_over as "isOver", ticket_ids as "ticketIds", opens_at as "opensAt"`;

export async function finishedScenes(sql: Sql): Promise<Progress[]> {
  return (await sql.query<Progress>(`select ${COLUMNS} from sample_scenes where is_over`)).rows;
}

export async function hasBegun(sql: Sql, visitor: string): Promise<boolean> {
  return (await maybeOne(sql, "select from sample_scenes where visitor = $1", [visitor])) !== null;
}

export function progressOf(sql: Sql, visitor: string): Promise<Progress> {
  return one<Progress>(sql, `select ${COLUMNS} from sample_scenes where visitor = $1`, [visitor]);
}

export async function beginScene(sql: Sql, visitor: string, opensAt: Date, isOver: boolean): Promise<void> {
  const query = "insert into sample_scenes (visitor, opens_at, is_over) values ($1, $2, $3)";
  await sql.query(query, [visitor, opensAt, isOver]);
}

export async function addTicket(sql: Sql, visitor: string, ticketId: number): Promise<void> {
  await sql.query(
    "update sample_scenes set ticket_ids = ticket_ids || $2::int where visitor = $1 and $2 <> all(ticket_ids)",
    [visitor, ticketId],
  );
}

export async function countStep(sql: Sql, visitor: string): Promise<void> {
  await sql.query("update sample_scenes set steps_played = steps_played + 1 where visitor = $1", [visitor]);
}

export async function setOpening(sql: Sql, visitor: string, opensAt: Date): Promise<void> {
  await sql.query("update sample_scenes set opens_at = $2 where visitor = $1", [visitor, opensAt]);
}

export async function endScene(sql: Sql, visitor: string): Promise<void> {
  await sql.query("update sample_scenes set is_over = true where visitor = $1", [visitor]);
}
