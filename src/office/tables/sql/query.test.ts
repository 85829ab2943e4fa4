import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { dateCell, workbookOf } from '../../../../test/documents.ts';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { query } from './query.ts';

function setUp() {
  const folder = temporaryFolder({
    'Sales 2026.xlsx': workbookOf({
      Orders: [
        ['Orders'],
        ['SKU', 'Date', 'Order', 'Units'],
        ['007', dateCell('2026-03-04'), 'a', 7],
        ['008', '5 March 2026', 'b', '2'],
        ['Total', null, null, 9],
      ],
      Notes: [['Text'], ['x']],
    }),
    'prices.csv': 'sku;Unit price;Since\n007;0,10 €;03/04/2026\n008;0,20 €;05/04/2026\n',
  });
  const database = new Database(path.join(folder, 'stock.db'));
  database.exec(
    "CREATE TABLE items (sku TEXT, name TEXT, serial INTEGER); INSERT INTO items VALUES ('007', 'Tea', 9007199254740993), ('008', 'Mug', 1)",
  );
  database.close();
  const paths = readdirSync(folder).map((name) => path.join(folder, name));
  return { folder, paths, ask: (text, more) => query({ paths, query: text, ...more }) };
}

test('with no query it shows each table with its columns, as a query must write them', async () => {
  const { tables } = await setUp().ask();
  assert.deepEqual(
    tables.map(({ table, rows, columns }) => [table, rows, columns.join(', ')]),
    [
      ['sales_2026_orders', 2, 'SKU TEXT, Date DATE, "Order" TEXT, Units REAL'],
      ['sales_2026_notes', 1, 'Text TEXT'],
      ['prices', 2, 'sku TEXT, "Unit price" REAL (€), Since DATE'],
      ['stock.items', 2, 'sku TEXT, name TEXT, serial INTEGER'],
    ],
  );
});

test('a workbook, a CSV file and a database can be joined, and what was left out is said', async () => {
  const { rows, notes } = await setUp().ask(
    'SELECT o.rowid, sku, name, Date, Units * "Unit price", Units / 2, serial FROM sales_2026_orders o JOIN prices USING (sku) JOIN items USING (sku) ORDER BY 1',
  );
  assert.deepEqual(rows, [
    [3, '007', 'Tea', '2026-03-04', 0.7, 3.5, '9007199254740993'],
    [4, '008', 'Mug', '2026-03-05', 0.4, 1, 1],
  ]);
  assert.match(notes.join('\n'), /sales_2026_orders: Left out as a total or a summary: row 5/);
});

test("a sheet answers to its own name, and a file is not hidden by a database's table of the same name", async () => {
  const { paths, ask } = setUp();
  assert.deepEqual((await ask('SELECT sum(Units) FROM Orders')).rows, [[9]]);
  const items = path.join(temporaryFolder({ 'items.csv': 'name\nPot' }), 'items.csv');
  const both = 'SELECT name FROM items UNION ALL SELECT min(name) FROM stock.items';
  assert.deepEqual((await ask(both, { paths: [...paths, items] })).rows, [['Pot'], ['Mug']]);
});

test('an ambiguous column stops only the queries that read it', async () => {
  const { ask } = setUp();
  await assert.rejects(
    ask("SELECT count(*) FROM prices WHERE Since > '2026'"),
    /prices: "03\/04\/2026" in row 2.*Give date_order/,
  );
  assert.deepEqual((await ask('SELECT min(Since) FROM prices', { date_order: 'dmy' })).rows, [['2026-04-03']]);
});

test('a column that is half text is not passed off as numbers, and a code keeps its digits', async () => {
  const file = path.join(
    temporaryFolder({ 't.csv': 'Item code,Score\n1.10,5\n1.20,absent\n1.30,ill\n1.40,7' }),
    't.csv',
  );
  const { rows, notes } = await query({ paths: [file], query: 'SELECT * FROM t LIMIT 1' });
  assert.deepEqual(rows, [['1.10', '5']]);
  assert.match(notes.join(), /"Score" mixes text with numbers/);
});

test('amounts in several currencies are added up only by currency', async () => {
  const paths = [
    path.join(temporaryFolder({ 't.csv': 'Currency,Qty,Amount,Amount USD\nEUR,1,5,6\nJPY,2,700,4' }), 't.csv'),
  ];
  const rowsOf = async (text) => (await query({ paths, query: text })).rows;
  await assert.rejects(rowsOf('SELECT sum(Amount) FROM t'), /EUR, JPY.*group by "Currency"/);
  assert.deepEqual(await rowsOf('SELECT sum(Amount) FROM t GROUP BY Currency'), [[5], [700]]);
  assert.deepEqual(await rowsOf('SELECT sum(Qty), sum("Amount USD") FROM t'), [[3, 10]]);
});

test('nothing can be written, attached or loaded', async () => {
  const { folder, paths, ask } = setUp();
  const state = () => [readdirSync(folder), paths.map((file) => readFileSync(file))];
  const before = state();
  for (const text of [
    'DELETE FROM items',
    'WITH t AS (SELECT 1) DELETE FROM items RETURNING *',
    "WITH t AS (SELECT 1) UPDATE items SET name = ''",
    'SELECT 1; DROP TABLE items',
    `ATTACH '${folder}/new.db' AS other`,
    `/* select */ VACUUM stock INTO '${folder}/copy.db'`,
    'PRAGMA stock.journal_mode = WAL',
    `SELECT load_extension('${folder}/x')`,
  ]) {
    await assert.rejects(ask(text), /Only a SELECT|more than one statement|not authorized/, text);
  }
  assert.deepEqual(state(), before);
});

test('rows are limited, and a mistake names what there is', async () => {
  const { ask } = setUp();
  const endless = await ask('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n', {
    limit: 3,
  });
  assert.deepEqual([endless.rows, endless.truncated], [[[1], [2], [3]], true]);
  await assert.rejects(ask('SELECT * FROM sales'), /The tables are: sales_2026_orders, .*stock.items/);
  await assert.rejects(ask('SELECT price FROM prices'), /prices has sku, "Unit price", Since/);
});
