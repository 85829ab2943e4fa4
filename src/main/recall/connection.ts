import Database from 'better-sqlite3';
import { type Problem, toProblem } from '../../contract/errors.ts';
import { LOCK_WAIT_MS } from '../database/inspect.ts';
import { Journal } from '../journal/journal.ts';

export type Answer<Value> = { value: Value } | { problem: Problem };

let store: Journal | undefined;

/** Makes a job for a worker thread, which keeps one connection until it ends. An exception would lose its code. */
export const job =
  <Input, Value>(work: (store: Journal, input: Input) => Value) =>
  async ({ file, input }: { file: string; input: Input }): Promise<Answer<Awaited<Value>>> => {
    try {
      store ??= new Journal(
        new Database(file, { fileMustExist: true, timeout: LOCK_WAIT_MS }).exec('PRAGMA secure_delete = ON'),
      );
      return { value: await work(store, input) };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  };
