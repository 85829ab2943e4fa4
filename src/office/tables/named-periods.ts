import { monthOf } from './dates.ts';

/** A period that is no date by itself: "March", "Week 9", "Q1", or a fiscal year. */
export interface NamedPeriod {
  grain: 'week' | 'month' | 'quarter' | 'year';
  number: number;
}

const SPELLINGS: [NamedPeriod['grain'], RegExp][] = [
  ['week', /^(?:week|wk?|[kc]w|woche|semaine|semana)[-. ]*(\d\d?)$|^第?(\d\d?)周$/i],
  ['month', /^(0?[1-9]|1[0-2]) ?月份?$/],
  [
    'quarter',
    /^(?:q|qtr|quarter|quartal|trimestre) ?([1-4])$|^([1-4])(?:st|nd|rd|th|\.)? ?(?:q|qtr|quarter|quartal)$/i,
  ],
  ['quarter', /^第?([1-4])季度$/],
  ['year', /^(?:fy ?)?20(\d\d)[-/–](?:20)?\d\d$|^fy ?(?:20)?(\d\d)$/i],
];
const NUMERALS = ['一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '十一', '十二'];

export function namedPeriod(text: string): NamedPeriod | undefined {
  const month = monthOf(text.replace(/\.$/, ''));
  if (month) return { grain: 'month', number: month };
  const plain = text.replace(/[一二三四五六七八九十]+/, (numeral) => String(NUMERALS.indexOf(numeral) + 1));
  for (const [grain, spelling] of SPELLINGS) {
    const number = Number(spelling.exec(plain)?.slice(1).find(Boolean));
    if (number) return { grain, number };
  }
  return undefined;
}

/** "Q1", "Q1 2026", "2026-Q1". */
export const namesQuarter = (text: string) =>
  namedPeriod(text.replace(/^\d{4}年?[- ]?|[-/ ]\d{4}$/, ''))?.grain === 'quarter';
