import { z } from "zod";
import type { Paged } from "../../../../adapters/web/paged.ts";
import { read } from "../input.ts";

const PAGE_SIZE = 25;
const NO_PAGE = "That is not the number of a page.";
const pageNumber = z.coerce.number(NO_PAGE).int(NO_PAGE).min(1, NO_PAGE).default(1);

export async function paged<Row>(
  asked: unknown,
  total: number,
  rowsAt: (start: number, end: number) => Promise<Row[]> | Row[],
): Promise<Paged<Row>> {
  const page = Math.min(read(pageNumber, asked), Math.max(1, Math.ceil(total / PAGE_SIZE)));
  return { rows: await rowsAt((page - 1) * PAGE_SIZE, page * PAGE_SIZE), total, page, pageSize: PAGE_SIZE };
}
