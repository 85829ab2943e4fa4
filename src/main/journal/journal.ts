import type Database from 'better-sqlite3';
import type { EventFrame, EventName, Events } from '../../contract/events.ts';
import { nameDatabaseError } from '../database/problems.ts';

type Listener = (frame: EventFrame) => void;

/**
 * Where a table has a partial index, SQLite compiles `column = ?` again for each value, which takes five times as long
 * as the query. A unary plus changes no value, and hides it from the planner.
 */
const compiledOnce = (sql: string) => sql.replace(/(?<=[=<>] | IS )(?=[?@])/g, '+');

/** The record of what happened. Facts are committed first and published after, so no client sees what a crash could take back. */
export class Journal {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  readonly #listeners = new Set<Listener>();
  readonly #transaction: (work: () => unknown) => unknown;
  readonly #snapshot: (work: () => unknown) => unknown;
  readonly #unpublished: { event: EventName; payload: unknown }[] = [];
  #publishing = false;
  #seq = 0;

  constructor(database: Database.Database) {
    this.#database = database;
    const transaction = database.transaction((work: () => unknown) => work());
    this.#transaction = transaction.immediate;
    this.#snapshot = transaction.deferred;
  }

  /** The number of the last event that was published. It starts again with each process. */
  get seq(): number {
    return this.#seq;
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#naming(() => this.#prepared(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#naming(() => this.#prepared(sql).all(...values) as Row[]);
  }

  run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.#naming(() => this.#prepared(sql).run(...values));
  }

  /** For work that only reads. Each lone query takes the file's lock, which costs more than a small query does. */
  reading<Value>(work: () => Value): Value {
    return this.#database.inTransaction ? work() : this.#naming(() => this.#snapshot(work) as Value);
  }

  /** Runs synchronous work in one transaction, which is on disk when this returns. Commits can nest. */
  commit<Value>(work: () => Value): Value {
    return this.#committing(() => this.#transaction(work) as Value);
  }

  /**
   * A commit that does not wait for the disk. It survives a crash of Yabby, and reaches the disk with the next `commit`.
   * For facts that nothing acts on before then: every accepted message, request and side effect has a full one first.
   */
  commitLightly<Value>(work: () => Value): Value {
    if (this.#database.inTransaction) return this.commit(work);
    return this.#committing(() => {
      this.#database.exec('PRAGMA synchronous = NORMAL');
      try {
        return this.#transaction(work) as Value;
      } finally {
        this.#database.exec('PRAGMA synchronous = FULL');
      }
    });
  }

  /** Inside a commit, the event waits for it, and is dropped if it fails. */
  publish<Name extends EventName>(event: Name, payload: Events[Name]): void {
    this.#unpublished.push({ event, payload });
    this.#flush();
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#listeners.clear();
    this.#database.close();
  }

  #committing<Value>(transaction: () => Value): Value {
    const earlier = this.#unpublished.length;
    try {
      return this.#naming(transaction);
    } catch (error) {
      this.#unpublished.length = earlier;
      throw error;
    } finally {
      this.#flush();
    }
  }

  // A listener may commit in its turn. Its events queue behind these, so that everyone sees one order.
  #flush() {
    if (this.#publishing || this.#database.inTransaction) return;
    this.#publishing = true;
    try {
      for (const next of this.#unpublished) {
        const frame = { type: 'event', ...next, seq: ++this.#seq } as EventFrame;
        for (const listener of this.#listeners) listener(frame);
      }
    } finally {
      this.#unpublished.length = 0;
      this.#publishing = false;
    }
  }

  #prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(compiledOnce(sql));
    this.#statements.set(sql, statement);
    return statement;
  }

  #naming<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw nameDatabaseError(this.#database.name, error);
    }
  }
}
