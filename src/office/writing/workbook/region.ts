import type { Area } from './references.ts';

/** Cells of one sheet, as a span of rows for each column. It may hold more than was added, and never less. */
export class Region {
  readonly spans = new Map<number, { top: number; bottom: number }>();

  add(top: number, column: number, bottom = top): void {
    const span = this.spans.get(column);
    if (!span) this.spans.set(column, { top, bottom });
    else [span.top, span.bottom] = [Math.min(span.top, top), Math.max(span.bottom, bottom)];
  }

  touches({ top, left, bottom, right }: Area): boolean {
    for (const [column, span] of this.spans) {
      if (column >= left && column <= right && span.top <= bottom && span.bottom >= top) return true;
    }
    return false;
  }
}
