const NAMED = 8;

/** Some rows, of which the first few are remembered. */
class Rows {
  count = 0;
  readonly #first: string[] = [];

  add(row: number, detail?: string): void {
    if (this.count++ < NAMED) this.#first.push(detail ? `${row} (${detail})` : String(row));
  }

  /** "row 4", "rows 4, 9 and 12 more". */
  toString(): string {
    const more = this.count > NAMED ? ` and ${(this.count - NAMED).toLocaleString('en')} more` : '';
    return `${this.count === 1 ? 'row' : 'rows'} ${this.#first.join(', ')}${more}`;
  }
}

/** What a reader should know of how a table was read, by the rows that it concerns. */
export class Remarks {
  readonly #rows = new Map<string, Rows>();

  add(remark: string, row: number, detail?: string): void {
    const rows = this.rows(remark);
    this.#rows.set(remark, rows);
    rows.add(row, detail);
  }

  rows = (remark: string) => this.#rows.get(remark) ?? new Rows();

  list = () => [...this.#rows].map(([remark, rows]) => `${remark}: ${rows}.`);
}
