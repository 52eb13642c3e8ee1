interface Trace {
  /** Which of the table's rows. All, unless given. */
  where?: string;
  /** For rows that would be missed: adds them, as `kept`, to those of the backup. */
  putBack?: string;
}

/** By table, the rows that checking a set-up leaves behind. A backup can still be restored over them. */
export type Traces = Record<string, Trace>;
