import assert from 'node:assert/strict';
import { test } from 'node:test';
import { attach, book, edit, formula, SHEET } from '../../../../test/workbooks.ts';
import { assertSound, partsOf, sheetsOf } from '../../../../test/written-files.ts';

const edited = async (rows, edits, change) => {
  const { bytes, text } = await edit(book({ S: rows }, change), edits);
  assertSound(bytes);
  return { ...sheetsOf(bytes), text, parts: partsOf(bytes) };
};
const UNITS = [
  ['Item', 'Units'],
  ['Pen', 3],
  ['Ink', 1],
];

test('the zeros that a script stored for its formulas are not taken for results', async () => {
  const { S } = await edited(
    [
      ['Units', 'Twice'],
      [3, formula('A2*2', 0)],
    ],
    { add_columns: [{ header: 'Tax', formula: '=[Twice]/2' }] },
    (_, put) => put('xl/workbook.xml', '</workbook>', '<calcPr fullCalcOnLoad="1"/></workbook>'),
  );
  assert.deepEqual([S.B2.v, S.C2.v], [6, 3]);
});

test('in a list of groups a new row joins the last subtotal, and a new column is summed as the others are', async () => {
  const rows = [
    ['Item', 'Units', 'Price'],
    ['North'],
    ['Pen', 1, 2],
    ['Ink, total', 2, 3],
    ['North total', formula('SUM(B3:B4)', 3)],
    ['Pad', 3, 4],
    ['Nib', 4, 5],
    ['South total', formula('SUM(B6:B7)', 7)],
    ['Grand total', formula('B5+B8', 10)],
  ];
  const { S } = await edited(rows, {
    append_rows: [['Cap', 10, 1]],
    add_columns: [{ header: 'Revenue', formula: '=[Units]*[Price]', total: true }],
  });
  assert.deepEqual([S.B9.v, S.B10.v, S.D2?.f, S.D5.v, S.D9.v, S.D10.v], [17, 20, undefined, 8, 42, 50]);
});

test('a subtotal that was typed in is not counted twice', async () => {
  const rows = [
    ['Item', 'Units'],
    ['Pen', 1],
    ['Ink', 2],
    ['华东小计', 3],
    ['Pad', 3],
    ['Nib', 4],
    ['Total Care', 5],
  ];
  const { S, text } = await edited(rows, { add_columns: [{ header: 'Twice', formula: '=[Units]*2', total: true }] });
  assert.deepEqual([S.C3.v, S.C4?.v, S.C7.v, S.C8?.v], [4, undefined, 10, undefined]);
  assert.match(text, /C4 was left empty/);
});

test('a summary beside the list is no part of it, and takes its new rows in', async () => {
  const sum = (row, value) => formula(`SUMIF($A$2:$A$5,E${row},$B$2:$B$5)`, value);
  const rows = [
    ['Item', 'Units', null, null, 'Item', 'Sum'],
    ['Pen', 1, null, null, 'Pen', sum(2, 4)],
    ['Ink', 2],
    ['Pen', 3],
  ];
  const { S } = await edited(rows, {
    append_rows: [{ Item: 'Pen', Units: 10 }, ['Pen', 20]],
    add_columns: [{ header: 'Twice', formula: '=[Units]*2' }],
  });
  assert.deepEqual([S.C6.v, S.F2.v, S.F5], [40, 34, undefined]);
});

test('new rows fill those that a form holds ready, and do not copy a sum that was typed', async () => {
  const amount = (row) => formula(`B${row}*C${row}`, 0);
  const form = [
    ['Item', 'Units', 'Price', 'Amount'],
    [null, null, null, amount(2)],
    [null, null, null, amount(3)],
    ['Total', null, null, formula('SUM(D2:D3)', 0)],
  ];
  const one = (await edited(form, { append_rows: [['Pen', 2, 5]] })).S;
  assert.deepEqual([one.D2.v, one.D4.v], [10, 10]);
  const three = (await edited(form, { append_rows: [1, 2, 3].map((units) => ['Pen', units, 5]) })).S;
  assert.deepEqual([three.D4.f, three.D5.v], ['B4*C4', 30]);
  const typed = await edited([...UNITS, ['Pad', formula('12+5', 17)]], { append_rows: [['Nib']] });
  assert.equal(typed.S.B5?.f, undefined);
});

test('text that would drop out of a sum becomes a number or is refused, and a formula as text is pointed out', async () => {
  const { S, text } = await edited(UNITS, { cells: { B2: '4', D9: '=SUM(B2:B3)' }, append_rows: [['12', '7']] });
  assert.deepEqual([S.B2.v, S.A4.v, S.B4.v], [4, '12', 7]);
  assert.match(text, /stored as text/);
  await assert.rejects(edited(UNITS, { append_rows: [['Pad', '$1,200']] }), /"\$1,200" would stand as text.*B4/);
  assert.equal((await edited(UNITS, { cells: { B2: { value: '1,2', format: '@' } } })).S.B2.v, '1,2');
});

test('one call can give values for its new column, total it, and fill its new sheet', async () => {
  const { S } = await edited(UNITS, {
    append_rows: [{ Item: 'Pad', Cost: 5 }],
    add_columns: [{ header: 'Cost', values: [1, 2], total: true }],
  });
  assert.deepEqual([S.A5.v, S.C5.v], ['Total', 8]);
  const { Due, text } = await edited(UNITS, {
    sheet: 'Due',
    add_sheets: [
      {
        name: 'Due',
        columns: ['Day', 'Units', { header: 'Due', formula: '=[Day]+30' }],
        rows: [{ day: '2026-03-01' }],
      },
    ],
    cells: { B2: { formula: '=SUM(S!B2:B3)', value: 99 } },
    add_charts: [{ type: 'bar', categories: 'Day', series: 'Units' }],
  });
  assert.deepEqual([Due.B2.v, Due.C2.w], [4, '2026-03-31']);
  assert.match(text, /Added 1 chart/);
});

test('a template keeps the looks within a cell, and is filled in its page header and text boxes', async () => {
  const runs = '<r><t>For </t></r><r><rPr><b/></rPr><t>{{cli</t></r><r><t>ent}}, now</t></r>';
  const { S, parts } = await edited([['x']], { fill: { client: 'A&B' } }, (all, put) => {
    put(SHEET, 't="str"><v>x</v>', `t="inlineStr"><is>${runs}</is>`);
    put(SHEET, '</sheetData>', '</sheetData><headerFooter><oddHeader>&amp;C{{client}}</oddHeader></headerFooter>');
    attach(
      all,
      SHEET,
      'drawing',
      'xl/drawings/drawing1.xml',
      '<wsDr><a:p><a:r><a:t>{{client}}</a:t></a:r></a:p></wsDr>',
    );
  });
  assert.equal(S.A1.v, 'For A&B, now');
  assert.match(parts['xl/sharedStrings.xml'], /<b\/><\/rPr><t[^>]*>A&amp;B</);
  assert.match(parts[SHEET], /&amp;CA&amp;&amp;B</);
  assert.match(parts['xl/drawings/drawing1.xml'], /A&amp;B/);
});

test('a chart beneath the list makes way for new rows', async () => {
  const anchor = (column) => `<oneCellAnchor><from><col>${column}</col><row>4</row></from></oneCellAnchor>`;
  const { parts } = await edited(
    UNITS,
    {
      append_rows: [
        ['Pad', 1],
        ['Nib', 2],
      ],
    },
    (all) => attach(all, SHEET, 'drawing', 'xl/drawings/drawing1.xml', `<wsDr>${anchor(0)}${anchor(5)}</wsDr>`),
  );
  assert.match(parts['xl/drawings/drawing1.xml'], /<row>6<.*<row>4</);
});

test('a replaced name is replaced in the formulas that look for it', async () => {
  const rows = [...UNITS, [], [formula('SUMIF(A2:A3,"Pen",B2:B3)', 3), formula('"Pen"', 0)]];
  const { S } = await edited(rows, { replace: [{ find: 'Pen', with: 'Biro' }] });
  assert.deepEqual([S.A2.v, S.A5.v, S.B5.v], ['Biro', 3, 'Biro']);
});

test('a workbook that would not fit in memory is refused before any work on it', async () => {
  const last = '<row r="500002"><c r="A500002"><v>1</v></c><c r="B500002"><v>1</v></c></row></sheetData>';
  const adding = edited(UNITS, { add_columns: [{ header: 'Twice', formula: '=[Units]*2' }] }, (_, put) =>
    put(SHEET, '</sheetData>', last),
  );
  await assert.rejects(adding, /500,001 formulas, and Yabby writes at most 500,000/);
});
