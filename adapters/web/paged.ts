/** One page of a list that the console is sent. */
export interface Paged<Row> {
  rows: Row[];
  total: number;
  /** From 1. It is the last page, if the one asked for is past it. */
  page: number;
  pageSize: number;
}
