import type { Paged } from "../../../../adapters/web/paged.ts";
import { pageWithin } from "../../../domain/paging.ts";
import { pageNumber, read } from "../input.ts";

const PAGE_SIZE = 25;

export async function paged<Row>(
  asked: unknown,
  total: number,
  rowsAt: (start: number, end: number) => Promise<Row[]> | Row[],
): Promise<Paged<Row>> {
  const page = pageWithin(read(pageNumber, asked), total, PAGE_SIZE);
  return { rows: await rowsAt((page - 1) * PAGE_SIZE, page * PAGE_SIZE), total, page, pageSize: PAGE_SIZE };
}
