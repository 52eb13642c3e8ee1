/** The page that is asked for, or the last one if that is past the end. Pages count from 1. */
export function pageWithin(page: number, total: number, pageSize: number): number {
  return Math.max(1, Math.min(page, Math.ceil(total / pageSize)));
}
