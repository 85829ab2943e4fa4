// Parses real commands, and never runs them. Usage: npm run bench -- command-parsing --data FOLDER
// Each .jsonl file there has lines of { command, programs, features, bashSyntaxOk }, as another parser saw them.
import { globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { parseCommand } from '../src/main/tools/shell/parse.ts';
import { isReadOnly } from '../src/main/tools/shell/reading-programs.ts';

const { data, show } = parseArgs({ options: { data: { type: 'string' }, show: { type: 'string' } } }).values;
const files = data ? globSync('*.jsonl', { cwd: data }).map((name) => path.join(data, name)) : [];
if (files.length === 0) {
  console.error('Give --data FOLDER, with .jsonl files in it. --show WORD lists the commands of the matching rows.');
  process.exit(2);
}
const rows = files.flatMap((file) => readFileSync(file, 'utf8').trim().split('\n')).map((line) => JSON.parse(line));

const times: number[] = [];
for (const row of rows) {
  const start = performance.now();
  row.parsed = await parseCommand(row.command);
  times.push(performance.now() - start);
}

type Row = (typeof rows)[number];
const namesOf = (row: Row): (string | null)[] => row.parsed.calls.map(([program]: (string | null)[]) => program);
const missesProgram = (row: Row) =>
  !namesOf(row).includes(null) && (row.programs ?? []).some((name: string) => !namesOf(row).includes(name));

const kinds: Record<string, (row: Row) => unknown> = {
  Commands: () => true,
  'One plain call, which a grant could cover': (row) => row.parsed?.words,
  'Read-only, so no undo scan': (row) => isReadOnly(row.parsed),
  'Unsure: no grant covers it, and it is scanned': (row) => !row.parsed,
};
const faults: Record<string, (row: Row) => unknown> = {
  'Wrong: plain, but compound or invalid by the reference': (row) =>
    row.parsed?.words && (!row.bashSyntaxOk || row.programs?.length !== 1 || row.features?.length > 0),
  'Wrong: a program of the reference was missed': (row) => row.parsed && missesProgram(row),
};

for (const [name, matches] of Object.entries({ ...kinds, ...faults })) {
  const matching = rows.filter(matches);
  console.log(`${String(matching.length).padStart(6)}  ${name}`);
  if (show && name.includes(show)) for (const row of matching) console.log(`        ${row.command}`);
  if (name in faults && matching.length > 0) process.exitCode = 1;
}
const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)]?.toFixed(2);
console.log(`Milliseconds: median ${at(0.5)}, 99th percentile ${at(0.99)}, slowest ${at(1)} (loads the grammar)`);
