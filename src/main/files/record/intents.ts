import type { Journal } from '../../journal/journal.ts';

type Kind = 'steps' | 'command' | 'reversal';

/** What has begun on the disk, and is not yet in the record. */
export class Intents {
  readonly #journal: Journal;
  readonly #unrecorded: (() => void)[] = [];

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  open(kind: Kind, body: object): number {
    const sql = 'INSERT INTO file_intents (kind, body) VALUES (?, ?)';
    return Number(this.#journal.run(sql, kind, JSON.stringify(body)).lastInsertRowid);
  }

  replace(id: number, body: object, record?: () => void): void {
    this.#journal.commit(() => {
      record?.();
      this.#journal.run('UPDATE file_intents SET body = ? WHERE id = ?', JSON.stringify(body), id);
    });
  }

  /** Records the result and drops the intent, as one commit. */
  close(id: number, record?: () => void): void {
    this.#journal.commit(() => {
      record?.();
      this.#journal.run('DELETE FROM file_intents WHERE id = ?', id);
    });
  }

  /** Records what has happened on the disk. If the database will not take it, as on a full disk, it is tried again. */
  insist(record: () => void): void {
    this.#unrecorded.push(record);
    this.catchUp();
  }

  /** Throws while an earlier result is not in the record, as nothing else may move until it is. */
  catchUp(): void {
    for (let record = this.#unrecorded[0]; record; record = this.#unrecorded[0]) {
      record();
      this.#unrecorded.shift();
    }
  }

  pending<Body>(kind: Kind): { id: number; body: Body }[] {
    return this.#journal
      .all<{ id: number; body: string }>('SELECT id, body FROM file_intents WHERE kind = ? ORDER BY id', kind)
      .map(({ id, body }) => ({ id, body: JSON.parse(body) }));
  }
}
