import assert from 'node:assert/strict';
import { test } from 'node:test';
import { onlyReading } from './conventions.ts';
import { readDate } from './dates.ts';
import { readNumber } from './numbers.ts';

test('numbers are read as people write them', () => {
  for (const [text, number] of Object.entries({
    '($1,200.50)': -1200.5,
    '-€ 1.200,50': -1200.5,
    '1\u202F200,5 EUR': 1200.5,
    '1’200.50': 1200.5,
    '12,34,567.00': 1_234_567,
    '1.200.300': 1_200_300,
    '0,125': 0.125,
    '$1,234': 1234,
    '12,- €': 12,
    '20.5-': -20.5,
    '−3': -3,
    '１２．５': 12.5,
    '8.2%': 0.082,
    '1.1万元': 11_000,
    '1.5E+3': 1500,
    '$1.2M': 1_200_000,
    '2,5 Mio. €': 2_500_000,
    '₹1.5 lakh': 150_000,
    'Rs. 50,000/-': 50_000,
    '100 IDR': 100,
    '5 Kč': 5,
    '5 kg': 5,
    '7 MXN': 7,
  })) {
    assert.equal(onlyReading(readNumber(text).readings), number, text);
  }
  for (const text of ['1,2,3', '12 34', '1-2', '(5', '5 Main', 'about 5', '1.2.3', '--5', '3M'])
    assert.equal(readNumber(text), undefined, text);
});

test('dates are read as people write them', () => {
  const spellings = [
    '2026/3/4',
    '2026.03.04',
    '4.3.2026',
    '04.03.26',
    '2026年3月4日 星期三',
    '2026년 3월 4일',
    '4-Mar-26',
    'Wed, 4 March 2026',
    'March 4th, 2026',
    '4. März 2026',
    '4 de marzo de 2026',
  ];
  for (const text of spellings) assert.equal(onlyReading(readDate(text).readings), '2026-03-04', text);
  for (const text of ['2026-03-04T23:30:00-08:00', '2026-03-04 11:30 PM', '2026年3月4日下午11:30'])
    assert.equal(onlyReading(readDate(text).readings), '2026-03-04T23:30:00', text);
  assert.deepEqual(Object.keys(readDate('14/03/26').readings), ['dmy', 'ymd']);
  for (const text of ['2026-02-30', '13/13/2026', '1.2.3', '12:30', 'Model 2026'])
    assert.equal(readDate(text), undefined, text);
});
