import { readStoredAddress } from "../../../adapters/platforms.ts";
import { eraseAuthor } from "../../customers/memory/erasure.ts";
import { type Database, transaction } from "../../infra/postgres/database.ts";
import { audit } from "../../tools/audit.ts";

/** Takes a member of staff out of memory. `given` is their address, from the command line. */
export function eraseFromMemory(
  db: Database,
  given: string,
  dryRun: boolean,
): ReturnType<typeof eraseAuthor> {
  const author = readStoredAddress(given, "--staff");
  return transaction(db, async (sql) => {
    await sql.query("savepoint erasure");
    const counts = await eraseAuthor(sql, author);
    if (dryRun) await sql.query("rollback to erasure");
    else await audit(sql, { actor: "command line", action: "erase_staff_memory", subject: author });
    return counts;
  });
}
