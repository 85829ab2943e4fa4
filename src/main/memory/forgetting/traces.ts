import type { Question } from '../../../contract/approval.ts';
import type { Eraser } from './eraser.ts';

type Row = Record<string, string | null>;

const json = (text: string | null | undefined, change: (value: never) => unknown) =>
  text ? JSON.stringify(change(JSON.parse(text) as never)) : null;

const withMessage = (row: Row, eraser: Eraser) => ({ body: json(row.body, (message) => eraser.message(message)) });

/** A table whose columns hold plain text, or JSON in which any text may be a quotation. */
const quoting = (texts: string[], jsons: string[] = []) => ({
  columns: [...texts, ...jsons].join(', '),
  erase: (row: Row, eraser: Eraser): Row =>
    Object.fromEntries([
      ...texts.map((column) => [column, row[column] && eraser.text(row[column])]),
      ...jsons.map((column) => [column, json(row[column], (value) => eraser.value(value))]),
    ]),
});

/** Every table that can quote a memory: the columns to read, and what they become. */
export const TRACES = {
  messages: { columns: 'body', erase: withMessage },
  inbox: { columns: 'body', erase: withMessage },
  calls: {
    columns: 'tool, input, object, effects, summary, charts, result',
    erase(row: Row, eraser: Eraser) {
      const text = (said: string | null | undefined) => eraser.text(said ?? '', row.tool === 'memory');
      return {
        input: json(row.input, (input) => eraser.value(input, row.tool === 'memory')),
        object: text(row.object),
        effects: json(row.effects, (effects) => eraser.value(effects)),
        summary: text(row.summary),
        charts: json(row.charts, (charts) => eraser.value(charts)),
        result: json(row.result, (result: { text: string }) => ({ ...result, text: text(result.text) })),
      };
    },
  },
  approvals: {
    columns: 'question, answer',
    erase: (row: Row, eraser: Eraser) => ({
      answer: json(row.answer, (answer) => eraser.value(answer)),
      question: json(row.question, (question: Question) => {
        const { preview } = question;
        if (preview?.kind !== 'memory') return eraser.value(question);
        return { ...question, preview: { ...preview, text: eraser.text(preview.text, true) } };
      }),
    }),
  },
  runs: quoting([], ['problem']),
  conversations: quoting(['title', 'untrusted_source']),
  confirmed_items: quoting(['title', 'text']),
  alerts: quoting(['title', 'detail']),
  schedules: quoting(['name', 'text']),
  occurrences: quoting(['result', 'problem'], ['finding']),
  chat_inbox: quoting([], ['body']),
  outbox: quoting(['text'], ['card']),
  tasks: quoting(['title', 'details', 'command', 'problem', 'untrusted_source'], ['result', 'evidence', 'extra']),
  task_messages: quoting(['content'], ['extra']),
  task_posts: quoting(['text']),
  imported_messages: quoting(['text']),
  import_quotations: quoting(['text']),
  prefixes: { columns: 'system', erase: (row: Row, eraser: Eraser) => ({ system: eraser.prompt(row.system ?? '') }) },
};

export type Table = keyof typeof TRACES;
export type TraceRow = Row & { rowid: number };

/** The columns of a row that change, with their new values. */
export function erasedColumns(table: Table, row: Row, eraser: Eraser): [string, string | null][] {
  if (!Object.values(row).some((value) => typeof value === 'string' && eraser.mayBeIn(value))) return [];
  return Object.entries(TRACES[table].erase(row, eraser)).filter(([column, value]) => value !== row[column]);
}
