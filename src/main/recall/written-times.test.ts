import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readTime } from './written-times.ts';

const SPELLINGS = [
  [
    new Date(2023, 4, 28, 13, 56).getTime(),
    ['2023-05-28T13:56:00', '2023-05-28 13:56', '2023/5/28 (Sun) 13:56', '28.05.2023, 13:56:00', '28. 5. 2023 13:56'],
    ['5/28/23, 1:56\u202fPM', '28/05/2023 13:56', '1:56 pm on 28 May, 2023', 'Sunday, MAY 28th, 2023 at 1:56 p.m.'],
    [
      '28-May-2023 13:56',
      'Sun May 28 13:56:00 2023',
      '2023年5月28日 下午1:56',
      '２０２３年５月２８日13点56分',
      '13:56 May 28 2023',
    ],
    ['2023年5月28日 中午1点56分', '20230528135600', 202305281356, '2023-05-28_13-56-00', '2023-05-28 1356'],
  ],
  [
    new Date(2023, 4, 28).getTime(),
    ['2023-05-28', ' 28 may 2023 ', '20230528', 20230528, 'May 28, 2023 12 am', '2023年5月27日晚上12点'],
  ],
  [
    Date.UTC(2023, 4, 28, 13, 56),
    ['2023-05-28T13:56:00.000Z', '2023-05-28 21:56:00+08:00', '2023-05-28 13:56 UTC', '2023-05-28T08:56:00-0500'],
    ['Sun, 28 May 2023 13:56:00 GMT', 'Sun May 28 2023 15:56:00 GMT+0200 (Central European Summer Time)'],
    ['20230528T135600Z', 'Sun, 28 May 2023 09:56:00 EDT'],
    ['Sun May 28 15:56:00 +0200 2023', 1685282160, '1685282160.0', 1685282160000, '1685282160000000'],
  ],
];

test('every spelling of a moment is read as that moment', () => {
  for (const [moment, ...spellings] of SPELLINGS) {
    for (const written of spellings.flat()) {
      const { dayFirst, monthFirst } = readTime(written);
      assert.deepEqual([dayFirst ?? monthFirst, monthFirst ?? dayFirst], [moment, moment], String(written));
    }
  }
});

test('what is no time has no reading', () => {
  for (const written of ['soon', '28 May', '2023-02-30', '2023-02-30T10:00:00', '31/31/2023', '2023-05-28 27:00']) {
    const { dayFirst, monthFirst } = readTime(written);
    assert.equal(dayFirst ?? monthFirst, undefined, written);
  }
});
