import type { Question } from '../../../contract/approval.ts';
import type { Eraser } from './eraser.ts';

type Row = Record<string, string | null>;

const json = (text: string | null | undefined, change: (value: never) => unknown) =>
  text ? JSON.stringify(change(JSON.parse(text) as never)) : null;

const withMessage = (row: Row, eraser: Eraser) => ({ body: json(row.body, (message) => eraser.message(message)) });

const PLAIN_TEXT = { columns: 'text', erase: (row: Row, eraser: Eraser) => ({ text: eraser.text(row.text ?? '') }) };

const byColumn = (row: Row, eraser: Eraser, texts: string[], jsons: string[]): Row =>
  Object.fromEntries([
    ...texts.map((column) => [column, row[column] && eraser.text(row[column])]),
    ...jsons.map((column) => [column, json(row[column], (value) => eraser.value(value))]),
  ]);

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
  runs: {
    columns: 'problem',
    erase: (row: Row, eraser: Eraser) => ({ problem: json(row.problem, (problem) => eraser.value(problem)) }),
  },
  conversations: {
    columns: 'title, untrusted_source',
    erase: ({ title, untrusted_source: source }: Row, eraser: Eraser) => ({
      title: eraser.text(title ?? ''),
      untrusted_source: source ? eraser.text(source) : null,
    }),
  },
  confirmed_items: {
    columns: 'title, text',
    erase: ({ title, text }: Row, eraser: Eraser) => ({
      title: eraser.text(title ?? ''),
      text: eraser.text(text ?? ''),
    }),
  },
  alerts: {
    columns: 'title, detail',
    erase: ({ title, detail }: Row, eraser: Eraser) => ({
      title: eraser.text(title ?? ''),
      detail: eraser.text(detail ?? ''),
    }),
  },
  schedules: {
    columns: 'name, text',
    erase: ({ name, text }: Row, eraser: Eraser) => ({ name: eraser.text(name ?? ''), text: eraser.text(text ?? '') }),
  },
  occurrences: {
    columns: 'result, problem, finding',
    erase: ({ result, problem, finding }: Row, eraser: Eraser) => ({
      result: eraser.text(result ?? ''),
      problem: problem ? eraser.text(problem) : null,
      finding: json(finding, (found) => eraser.value(found)),
    }),
  },
  chat_inbox: {
    columns: 'body',
    erase: (row: Row, eraser: Eraser) => ({ body: json(row.body, (body) => eraser.value(body)) }),
  },
  outbox: {
    columns: 'text, card',
    erase: ({ text, card }: Row, eraser: Eraser) => ({
      text: eraser.text(text ?? ''),
      card: json(card, (shown) => eraser.value(shown)),
    }),
  },
  tasks: {
    columns: 'title, details, command, problem, untrusted_source, result, evidence, extra',
    erase: (row: Row, eraser: Eraser) =>
      byColumn(
        row,
        eraser,
        ['title', 'details', 'command', 'problem', 'untrusted_source'],
        ['result', 'evidence', 'extra'],
      ),
  },
  task_messages: {
    columns: 'content, extra',
    erase: (row: Row, eraser: Eraser) => byColumn(row, eraser, ['content'], ['extra']),
  },
  task_posts: PLAIN_TEXT,
  imported_messages: PLAIN_TEXT,
  import_quotations: PLAIN_TEXT,
  prefixes: { columns: 'system', erase: (row: Row, eraser: Eraser) => ({ system: eraser.prompt(row.system ?? '') }) },
};

export type Table = keyof typeof TRACES;
export type TraceRow = Row & { rowid: number };

/** The columns of a row that change, with their new values. */
export function erasedColumns(table: Table, row: Row, eraser: Eraser): [string, string | null][] {
  if (!Object.values(row).some((value) => typeof value === 'string' && eraser.mayBeIn(value))) return [];
  return Object.entries(TRACES[table].erase(row, eraser)).filter(([column, value]) => value !== row[column]);
}
