import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { dateCell, workbookOf } from '../../../test/documents.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { analyse } from './analysis/analyse.ts';
import { query } from './sql/query.ts';

const WORDS = {
  en: {
    header: ['Code', 'Date', 'Region', 'Revenue'],
    groups: ['North East', 'South', 'West'],
    total: 'Total',
    encodings: ['utf-8', 'utf-16le', 'utf-16be'],
  },
  de: {
    header: ['Nr', 'Datum', 'Gebiet', 'Umsatz'],
    groups: ['Süd', 'Köln', 'Nord'],
    total: 'Summe',
    encodings: ['utf-8', 'utf-16le'],
  },
  zh: {
    header: ['编号', '日期', '地区', '金额'],
    groups: ['华东', '华北', '西南'],
    total: '合计',
    encodings: ['utf-8', 'gbk'],
  },
  ja: {
    header: ['番号', '日付', '地域', '売上'],
    groups: ['東京', '大阪', '名古屋'],
    total: '合計',
    encodings: ['shift_jis'],
  },
};
const parts = (iso) => iso.split('-');
const DATES = {
  iso: (iso) => iso,
  timed: (iso) => `${iso} 9:30`,
  dmy: (iso) => parts(iso).reverse().join('/'),
  mdy: (iso) => `${+parts(iso)[1]}/${+parts(iso)[2]}/${parts(iso)[0]}`,
  dots: (iso) => parts(iso).reverse().join('.'),
  named: (iso) => new Date(iso).toLocaleDateString('en-US', { dateStyle: 'medium', timeZone: 'UTC' }),
  chinese: (iso) => `${parts(iso)[0]}年${+parts(iso)[1]}月${+parts(iso)[2]}日`,
  compact: (iso) => parts(iso).join(''),
};

const sale = fc.record({
  day: fc.integer({ min: 0, max: 100 }).map((day) => new Date(Date.UTC(2026, 0, 1 + day)).toISOString().slice(0, 10)),
  group: fc.nat(2),
  cents: fc.oneof(
    fc.integer({ min: -50_000, max: 900_000_000 }),
    fc.integer({ min: 1, max: 3000 }).map((whole) => whole * 100),
  ),
  shouted: fc.boolean(),
});
const style = fc.record({
  language: fc.constantFrom(...Object.keys(WORDS)),
  format: fc.constantFrom(',', ';', '\t', 'xlsx', 'xlsx as text'),
  encoding: fc.nat(2),
  date: fc.constantFrom(...Object.keys(DATES)),
  locale: fc.constantFrom('en-US', 'de-DE', 'de-CH', 'en-IN', 'fr-FR'),
  negative: fc.constantFrom('-#', '(#)', '#-'),
  sign: fc.constantFrom('#', '$#', '# EUR'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  ...Object.fromEntries(
    ['grouping', 'cents', 'title', 'gaps', 'margin', 'total', 'subtotals', 'sepLine'].map((name) => [
      name,
      fc.boolean(),
    ]),
  ),
});

function saved(sales, how) {
  const words = WORDS[how.language];
  const native = how.format === 'xlsx';
  const amount = (cents) => {
    const digits = (Math.abs(cents) / 100).toLocaleString(how.locale, {
      useGrouping: how.grouping,
      minimumFractionDigits: how.cents ? 2 : 0,
    });
    const signed = how.sign.replace('#', () => digits.replace(/\s/g, ' ').replaceAll('’', "'"));
    return native ? cents / 100 : cents < 0 ? how.negative.replace('#', () => signed) : signed;
  };
  const sum = (some) => amount(some.reduce((all, { cents }) => all + cents, 0));
  const rows = [
    ...(how.title ? [['Report'], ['Printed', '2026-05-01'], []] : []),
    words.header.map((name) => (how.gaps ? ` ${name.toUpperCase()} ` : name)),
  ];
  for (const [at, name] of words.groups.entries()) {
    const own = sales.filter(({ group }) => group === at);
    for (const { day, cents, shouted } of own) {
      const code = String(rows.length).padStart(5, '0');
      rows.push([
        code,
        native ? dateCell(day) : DATES[how.date](day),
        shouted ? `${name.toUpperCase()} ` : name,
        amount(cents),
      ]);
    }
    if (how.subtotals && own.length > 0) rows.push(['', '', `${name} ${words.total}`, sum(own)]);
    if (how.gaps) rows.push([]);
  }
  if (how.total) rows.push([words.total, '', '', sum(sales)]);
  const placed = rows.map((row) => (how.margin ? ['', ...row] : row));
  if (how.format.startsWith('xlsx')) return { 'sales.xlsx': workbookOf({ Sales: placed }) };
  const lines = placed.map((row) =>
    row.map((cell) => (cell.includes(how.format) ? `"${cell}"` : cell)).join(how.format),
  );
  const encoding = words.encodings[how.encoding % words.encodings.length];
  const text = [...(how.sepLine ? [`sep=${how.format}`] : []), ...lines].join(how.lineEnd);
  return { 'sales.csv': iconv.encode(text, encoding, { addBOM: encoding.startsWith('utf') }) };
}

const pathOf = (files) => path.join(temporaryFolder(files), Object.keys(files)[0]);
const figures = ({ rows, total, periods, growth, top_groups }) => ({
  ...{ rows, total, periods, growth },
  groups: top_groups.map(({ group, total }) => [group.toLowerCase(), total]),
});

test('however a table is saved, it gives the same figures, or names the argument that settles a doubt', async () => {
  const property = fc.asyncProperty(fc.array(sale, { minLength: 3, maxLength: 30 }), style, async (sales, how) => {
    const { groups } = WORDS[how.language];
    const clean = `Date,Region,Revenue\n${sales.map(({ day, group, cents }) => [day, groups[group], (cents / 100).toFixed(2)]).join('\n')}`;
    const expected = figures(await analyse({ path: pathOf({ 'sales.csv': clean }) }));
    assert.equal(expected.total, sales.reduce((all, { cents }) => all + cents, 0) / 100);

    const file = pathOf(saved(sales, how));
    const settled = {};
    const analysis = await analyse({ path: file }).catch(({ message }) => {
      assert.match(message, /Give (decimal|date_order)\.$/);
      if (message.includes('Give decimal')) settled.decimal = /DE|FR/.test(how.locale) ? ',' : '.';
      if (message.includes('Give date_order')) settled.date_order = how.date;
      return analyse({ path: file, ...settled });
    });
    assert.deepEqual(figures(analysis), expected);
    const sql = `SELECT count(*), round(sum("${analysis.columns.value}"), 2) FROM sales`;
    assert.deepEqual((await query({ paths: [file], query: sql, ...settled })).rows, [[sales.length, expected.total]]);
  });
  await fc.assert(property, { seed: 5, numRuns: 50 });
});
