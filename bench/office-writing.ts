// `npm run bench -- office-writing [ROWS]`: the built tools write and edit a large workbook, each in a process of its own.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../test/temporary.ts';
import { sheetsOf } from '../test/written-files.ts';

const count = Number(process.argv[2] ?? 100_000);
const folder = temporaryFolder();
const USAGE = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function measure(what, tool, input) {
  const program = path.join(import.meta.dirname, `../out/main/tools/${tool}.js`);
  const options = { cwd: folder, input: JSON.stringify({ path: 'sales.xlsx', ...input }), encoding: 'utf8' };
  const start = performance.now();
  const ran = spawnSync(process.execPath, ['--import', USAGE, program], options);
  const ms = performance.now() - start;
  assert.equal(ran.status, 0, ran.stdout + ran.stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(ran.stderr);
  const seconds = (time) => `${(time / 1000).toFixed(1)} s`;
  console.log(`| ${what} | ${seconds(ms)} | ${seconds((userCPUTime + systemCPUTime) / 1000)} | ${maxRSS >> 10} MiB |`);
}

const rows = Array.from({ length: count }, (_, at) => [
  `A-${at}`,
  `2026-03-${10 + (at % 19)}`,
  `Region ${at % 7}`,
  `Item ${at % 500}`,
  1 + (at % 9),
  (at % 400) / 4,
]);
const columns = ['Order', 'Day', 'Region', 'Item', 'Units', { header: 'Price', format: '0.00' }];
const revenue = { header: 'Revenue', formula: '=[Units]*[Price]' };

console.log('| Job | Time | Processor time | Peak memory |\n|---|---|---|---|');
measure(`Write ${count} rows`, 'write_xlsx', { sheets: [{ name: 'Sales', columns, rows }] });
measure('Set a cell', 'edit_xlsx', { cells: { E2: 3 } });
measure('Add a column of formulas', 'edit_xlsx', { add_columns: [revenue] });
measure('Then append a row', 'edit_xlsx', { append_rows: [['B-1', '2026-03-31', 'North', 'Pen', 2, 4]] });
const { Sales } = sheetsOf(readFileSync(path.join(folder, 'sales.xlsx')));
assert.deepEqual([Sales.G3.v, Sales[`G${count + 2}`].v], [0.5, 8]);
