import { YabbyError } from '../../../contract/errors.ts';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = new RegExp(`(?<![a-z])(${MONTHS.join('|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])`);

/** Year, month and day, for each way in which the name can be read. */
function readingsOf(name: string): number[][] {
  const yearFirst =
    /(?<!\d)(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)(?!\d)/.exec(name) ??
    /(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)/.exec(name);
  if (yearFirst) return [yearFirst.slice(1).map(Number)];
  const month = MONTHS.indexOf(MONTH.exec(name)?.[1] ?? '') + 1;
  const [year, day] = [/(?<!\d)\d{4}(?!\d)/.exec(name), /(?<!\d)\d\d?(?!\d)/.exec(name)];
  if (month && year && day) return [[Number(year[0]), month, Number(day[0])]];
  const [one, other, last] = /(?<!\d)(\d\d?)\D(\d\d?)\D(\d{4})(?!\d)/.exec(name)?.slice(1).map(Number) ?? [];
  return last
    ? [
        [last, Number(one), Number(other)],
        [last, Number(other), Number(one)],
      ]
    : [];
}

function real([year = 0, month = 0, day = 0]: number[]): string[] {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? [date.toISOString().slice(0, 10)] : [];
}

/** The day that a file's name gives, as 2027-01-02, or undefined if it gives none. It never guesses. */
export function dayInName(name: string): string | undefined {
  const readings = readingsOf(name.normalize('NFKC').toLowerCase());
  const [day, other] = new Set(readings.flatMap(real));
  if (readings.length === 0 || (day && !other)) return day;
  const problem = day ? `could be ${day} or ${other}` : 'is not a day of the calendar';
  throw new YabbyError('bad_request', `The date of ${name} ${problem}. Name the file YYYY-MM-DD.md.`);
}
