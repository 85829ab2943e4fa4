import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { pdfOf, workbookOf } from '../../../../test/documents.ts';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { startYabby } from '../../../../test/yabby.ts';
import { BundledTools } from '../folders/bundled.ts';

const listOf = (word) => workbookOf({ List: Array.from({ length: 3000 }, (_, at) => [`${word} ${at + 1}`]) });

test('a long workbook is parsed once for all its pages, and again when it changes', async (t) => {
  const children = t.mock.method(BundledTools.prototype, 'plan');
  const yabby = await startYabby(t, { files: { 'list.xlsx': listOf('old') } });
  const read = async (offset) => (await yabby.use('read_file', { path: 'list.xlsx', offset })).output;
  const [, next] = /Go on with offset (\d+)/.exec(await read(1));
  assert.match(await read(Number(next)), /\| 3000 \| old 3000 \|/);
  assert.equal(children.mock.callCount(), 1);
  writeFileSync(yabby.path('list.xlsx'), listOf('new'));
  assert.match(await read(1), /\| 1 \| new 1 \|/);
});

test('a document is known by its content, and a CSV file stays text that can be edited', async (t) => {
  const yabby = await startYabby(t, {
    files: { download: pdfOf(['Invoice 17']), 'bad.docx': 'x', 'a.csv': 'a;"b"\r\n1,50;007\r\n' },
  });
  assert.match((await yabby.use('read_file', { path: 'download' })).output, /Invoice 17/);
  assert.match((await yabby.use('read_file', { path: 'bad.docx' })).output, /bad\.docx is corrupt/);
  assert.equal((await yabby.use('read_file', { path: 'a.csv' })).output, 'a;"b"\r\n1,50;007\r\n');
  await yabby.use('edit_file', { path: 'a.csv', old_string: '1,50;007', new_string: '2,50;007' });
  assert.equal(readFileSync(yabby.path('a.csv'), 'utf8'), 'a;"b"\r\n2,50;007\r\n');
});

test('tables are analysed and queried without asking, but only in granted folders', async (t) => {
  const yabby = await startYabby(t, { files: { 'sales.csv': 'Region,Sales\nNorth,0.1\nSouth,0.2\n' } });
  const analysis = await yabby.use('excel_analyzer', { path: 'sales.csv' });
  assert.deepEqual(
    [JSON.parse(analysis.output).total, analysis.summary, analysis.approvals],
    [0.3, '2 rows, Sales 0.3', []],
  );

  // Still open, so that its only row is in the write-ahead log.
  const database = new Database(yabby.path('staff.db'));
  t.after(() => database.close());
  database.exec("PRAGMA journal_mode = WAL; CREATE TABLE teams (region, size); INSERT INTO teams VALUES ('South', 4)");
  const before = readdirSync(yabby.folder);
  const query = 'SELECT Sales / size FROM sales JOIN teams USING (region)';
  const joined = await yabby.use('sql_query', { paths: ['sales.csv', 'staff.db'], query });
  assert.deepEqual([JSON.parse(joined.output).rows, readdirSync(yabby.folder)], [[[0.05]], before]);

  const outside = path.join(temporaryFolder({ 'pay.csv': 'Name,Pay\na,1' }), 'pay.csv');
  const refused = await yabby.use('sql_query', { paths: ['sales.csv', outside] });
  assert.deepEqual([refused.state, refused.approvals.length], ['denied', 1]);
});
