/** The tables, of whatever schema, in which any row matches. */
export async function tablesHolding({ rows }, pattern) {
  const tables = await rows(
    "select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'langgraph', 'bullmq')",
  );
  const holding = [];
  for (const { name } of tables) {
    const text = JSON.stringify(await rows(`select * from ${name}`), (_, value) =>
      value?.type === "Buffer" ? Buffer.from(value.data).toString() : value,
    );
    if (pattern.test(text)) holding.push(name);
  }
  return holding.sort();
}
