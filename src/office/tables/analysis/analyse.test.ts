import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { dateCell, workbookOf } from '../../../../test/documents.ts';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { analyse } from './analyse.ts';

const of = (content, options, name = 't.csv') =>
  analyse({ path: path.join(temporaryFolder({ [name]: content }), name), ...options });
const ofBook = (sheets, layout, options) => of(workbookOf(sheets, layout), options, 't.xlsx');
const day = (after) => new Date(Date.UTC(2026, 2, 2 + after)).toISOString().slice(0, 10);
const daily = (count, amount) =>
  `Date,Region,Revenue\n${Array.from({ length: count }, (_, at) => `${day(at)},North,${amount(at)}`).join('\n')}`;
const notesOf = ({ notes }) => notes.join('\n');

test('with only a path it finds the columns, and adds up to the cent', async () => {
  const result = await of(
    'Order No,Day,Note,Region,Unit price,Qty,Sales\n7,2026-03-02,a,N,0.1,1,0.1\n8,2026-03-03,b,S,0.1,2,0.2\n9,2026-03-03,c,S,1,3,1000000000000.01',
  );
  assert.deepEqual([result.columns.value, result.columns.date, result.columns.group], ['Sales', 'Day', 'Region']);
  assert.equal(result.total, 1_000_000_000_000.31);
  assert.deepEqual(result.other_totals, { Qty: 6 });
  assert.deepEqual(
    result.top_groups.map(({ group, total }) => [group, total]),
    [
      ['S', 1_000_000_000_000.21],
      ['N', 0.1],
    ],
  );
  assert.equal((await of('A,B\nx,0.0001\ny,0.0002\nz,1e-7')).total, 0.0003001);
});

test('columns can be chosen by name or letter, and a wrong name lists the right ones', async () => {
  const table = 'Region,Product,Units,Revenue\nN,Tea,2,10\nS,Tea,3,20';
  assert.deepEqual((await of(table, { value: ' units', group: 'B' })).top_groups, [
    { group: 'Tea', total: 5, rows: 2, percent: 100 },
  ]);
  await assert.rejects(of(table, { value: 'Profit' }), /no column "Profit". It has "Region", "Product"/);
  await assert.rejects(of(table, { value: 'Region' }), /does not hold numbers, but text such as "N"/);
});

test('an unfinished period is set against as many days of the one before', async () => {
  const whole = await of(daily(14, (at) => (at < 7 ? 100 : 110)));
  assert.deepEqual(
    [whole.period, whole.growth.percent, whole.growth.whole_periods, whole.notes],
    ['week', 10, true, []],
  );
  const cut = await of(daily(17, (at) => (at < 7 ? 100 : 110)));
  assert.deepEqual([cut.growth.previous_period, cut.growth.percent], ['2026-03-09 to 2026-03-11', 0]);
  assert.deepEqual([cut.periods.at(-1).incomplete, cut.growth_of_last_complete_period.percent], [true, 10]);
  assert.match(notesOf(cut), /last week is incomplete: the data ends on 2026-03-18/);
});

test('a working week, and a month that has one date, are complete', async () => {
  const weekdays = daily(12, () => 5).replace(/2026-03-0[78].*\n/g, '');
  assert.equal((await of(weekdays)).growth.whole_periods, true);
  const months = 'Month,Sales\nJan 2026,1\nFeb 2026,2\nMar 2026,4\nApr 2026,8';
  assert.deepEqual([(await of(months)).growth.period, (await of(months)).growth.percent], ['2026-04', 100]);
  assert.equal((await of(months, { period: 'quarter' })).growth.previous_total, 1);
  await assert.rejects(of(months, { period: 'week' }), /go by month/);
  assert.equal((await of('Year,Sales\n2024,100\n2025,150')).growth.percent, 50);
});

test('weekly figures give growth too', async () => {
  const weeks = await of(`Week,Sales\n${[0, 7, 14].map((after) => `${day(after)},${after + 3}`).join('\n')}`);
  assert.deepEqual([weeks.growth.percent, weeks.notes], [70, []]);
});

test("anomalies carry the sheet's own row number and a reason, and ordinary spread is none", async () => {
  const rows = Array.from({ length: 40 }, (_, at) => [
    dateCell(day(at)),
    at % 2 ? 'Big' : 'Small',
    (at % 2 ? 5000 : 50) + at,
  ]);
  assert.equal((await ofBook({ S: [['Date', 'Store', 'Sales'], ...rows] })).anomaly_count, 0);
  rows[4][2] = 900;
  rows[9][2] = -40;
  rows[12][2] = { t: 'e', v: 0x2a };
  rows[20][0] = dateCell('2062-03-22');
  rows[31] = rows[30];
  const { anomalies, to } = await ofBook({ S: [['Title'], [], ['Date', 'Store', 'Sales'], ...rows] });
  const reasons = Object.fromEntries(anomalies.map(({ row, reason }) => [row, reason]));
  assert.deepEqual(Object.keys(reasons), ['8', '13', '16', '24', '35']);
  assert.match(
    Object.values(reasons).join('\n'),
    /times the median of its group.*\nNegative.*\n.*no number.*\n.*2062-03-22.*\n.*same as row 34/,
  );
  assert.equal(to, day(39));
});

test('what is ambiguous is named, with the argument that settles it', async () => {
  const dates = 'Date,Sales\n03/04/2026,1\n05/04/2026,2';
  await assert.rejects(
    of(dates),
    /"03\/04\/2026" in row 2 of "Date" may be 2026-04-03 \(date_order: "dmy"\) or 2026-03-04/,
  );
  assert.equal((await of(dates, { date_order: 'mdy' })).to, '2026-05-04');
  assert.equal((await of(`${dates}\n13/04/2026,3`)).from, '2026-04-03');
  await assert.rejects(of(`${dates}\n13/04/2026,3\n04/14/2026,4`), /date_order/);

  const numbers = 'Name;Sales\na;1,234\nb;900';
  await assert.rejects(of(numbers), /"1,234" in row 2 of "Sales" may be 1234 \(decimal: "\."\) or 1.234/);
  assert.equal((await of(numbers, { decimal: ',' })).total, 901.234);
  assert.equal((await of(`${numbers}\nc;0.5`)).total, 2134.5);

  const euros = { t: 'n', v: 7, z: '0.00 [$€-407]' };
  await assert.rejects(
    ofBook({
      S: [
        ['Name', 'Sales'],
        ['a', '$5'],
        ['b', euros],
      ],
    }),
    /mixes the currencies \$ \(row 2\) and € \(row 3\)/,
  );
  for (const mixed of ['Name,Sales\na,$5\nb,7 €\nc,EUR 1', 'Name,Sales,Currency\na,5,USD\nb,7,EUR\nc,1,eur']) {
    await assert.rejects(of(mixed), /Give currency/);
    const { total, notes } = await of(mixed, { currency: 'EUR' });
    assert.deepEqual([total, notes[0]], [8, 'Left out for not being in EUR: row 2.']);
  }
});

test('rows that sum up others are left out and named, and data that looks like them is kept', async () => {
  const head = 'Date,Customer,Sales\n2026-03-02,Total,10\n2026-03-03,Total Care,25\n2026-03-04,Acme,40\n';
  for (const foot of [
    ',,75',
    'Yhteensä,,75',
    'TOTAL:,,75\nVAT,,15\nAverage,,25',
    '\nRegion,Manager,Target\nN,Kim,500',
    '\n,North,35\n,South,40',
  ]) {
    const result = await of(head + foot);
    assert.equal(result.total, 75, foot);
    assert.match(notesOf(result), /Left out.*rows? [56]/);
  }
  assert.match(notesOf(await of(`${head}Total,,70`)), /own total differs.*it says 70, they add up to 75/);
  assert.equal((await of(`${head},Acme,5`)).total, 80);
  const thirds = `Date,Customer,Sales\n${'2026-03-02,Acme,333.33\n'.repeat(3)}`;
  assert.equal((await of(`${thirds},,1000.00`)).total, 999.99);
  assert.equal((await of(`${thirds},,1001.00`)).total, 2000.99);
  assert.equal((await of(`${head}---,---,-\n`)).rows, 3);
  const pivot = 'Region,Product,Sales\nNorth,,30\nNorth,Tea,10\nNorth,Mug,20\nSouth,,12\nSouth,Tea,5\nSouth,Mug,7';
  assert.deepEqual([(await of(pivot)).total, (await of(pivot)).rows], [42, 4]);
});

test('with one column of names, the arithmetic tells a total', async () => {
  for (const [rows, total] of [
    ['All regions,90\nN,10\nS,20\nE,60', 90],
    ['N,10\nS,20\nE,60\nAverage,30', 90],
    ['Good,10\nPoor,20\nAverage,60', 90],
    ['N,10\nS,20\nE,60\nTotal revenue,95', 90],
    ['Revenue,100\nCosts,(40)\nGross profit,60\nRent,(10)\nNet income,50', 50],
  ]) {
    assert.equal((await of(`Name,Amount\n${rows}`)).total, total, rows);
  }
});

test('a date written once for its group, or split into year and month, dates every row', async () => {
  const outline = await of('Date,Region,Sales\n2026-01-05,N,10\n,S,10\n,E,20\n2026-01-06,N,5\n,S,5\n,E,40');
  assert.equal(outline.growth.percent, 25);
  assert.match(notesOf(outline), /read as the cell above: rows 3, 4, 6, 7/);
  const { growth } = await of('Year,Month,Sales\n2025,Nov,1\n2025,Dec,4\n2026,Jan,5');
  assert.deepEqual([growth.period, growth.percent], ['2026-01', 25]);
});

test('the header is found under details, over units, in two rows, or not at all', async () => {
  for (const [table, value] of [
    ['Report,Sales\nRows,2\n\nName,Amount\na,1\nb,2', 'Amount'],
    ['Name,Amount\n,(EUR)\na,1\nb,2', 'Amount'],
    ['Name,Amount\na,1\nName,Amount\nb,2', 'Amount'],
    ['Name,Sales,\n,Units,Revenue\na,5,1\nb,6,2', 'Revenue'],
    ['Name,2025\na,1\nb,2', '2025'],
    ['a,1\nb,2', 'Column B'],
    ['Amount\n1,5\n1,5', 'Amount'],
  ]) {
    const { columns, total } = await of(table);
    assert.deepEqual([columns.value, total], [value, 3], table);
  }
});

test('a name merged over rows belongs to each, but a merged number counts once', async () => {
  const rows = [
    ['Region', 'Product', 'Sales'],
    ['North', 'Tea', 10],
    [null, 'Mug', null],
    [null, 'Pot', 5],
    ['South', 'Tea', 1],
  ];
  const { top_groups } = await ofBook({ S: rows }, { merges: ['A2:A4', 'C2:C3'] });
  assert.deepEqual(
    top_groups.map(({ group, total }) => [group, total]),
    [
      ['North', 15],
      ['South', 1],
    ],
  );
});

test('of several sheets it takes the longest with amounts, and names the others', async () => {
  const sheets = {
    Notes: [['a'], ['b'], ['c'], ['d']],
    Prices: [['Price'], [1], [2], [3]],
    Old: [
      ['N', 'Sales'],
      ['a', 9],
    ],
    New: [
      ['N', 'Sales'],
      ['a', 1],
      ['b', 2],
    ],
  };
  const result = await ofBook(sheets);
  assert.deepEqual([result.sheet, result.total], ['New', 3]);
  assert.match(notesOf(result), /not counted: "Notes", "Prices", "Old"/);
  assert.deepEqual(
    result.alike_sheets.map(({ sheet, total }) => `${sheet} ${total}`),
    ['Old 9', 'New 3'],
  );
  assert.equal((await ofBook(sheets, {}, { sheet: 'old' })).total, 9);
});

test('a table that cannot be read rightly gives no figure', async () => {
  await assert.rejects(of('Name,Sales\na,1,200.50\nb,2,300.00\nc,5'), /more cells than the header in row 1: rows 2, 3/);
  await assert.rejects(of('Name,Sales\na,1\n"b,2\nc,3'), /Row 3 .* quotation mark/);
  await assert.rejects(
    of('Name,Units,Revenue\na,1,=B2*5\nb,2,=B3*5'),
    /"Revenue" holds only errors, or formulas with no saved value/,
  );
  await assert.rejects(of('Name,Weight\na,5 kg\nb,700 g'), /mixes the units kg \(row 2\) and g \(row 3\)/);
});

test('an encoding is recognised by a few names, however far down they start', async () => {
  const table = `Region,Sales\n${'North,1\n'.repeat(20_000)}华东,90000\n`;
  assert.equal((await of(iconv.encode(table, 'gbk'))).top_groups[0].group, '华东');
  const accents = `a;b\n${'Pérez;1\nGómez;2\n'.repeat(200)}`;
  assert.equal((await of(iconv.encode(accents, 'latin1'))).top_groups[0].group, 'Gómez');
});
