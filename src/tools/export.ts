import type { Export } from "../infra/postgres/bulk.ts";

export const auditExport: Export = {
  columns: "id at actor role audience turn_id action outcome subject ids fields".split(" "),
  query: "select * from audit_log order by id",
};
