import { takeDates } from '../system/written-dates.ts';

/** A larger count since 1970 would be past the year 5000, so it is in a finer unit. */
const LARGEST_SECONDS = 1e11;
const ISO = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?$/;
/** As in a mail's header, which may give an American zone by name. */
const MAILED = /^(?:\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d(?::\d\d)? [ECMP][SD]T$/;
/** As in 20230528T135600Z, or in a file's name. */
const COMPACT = /^((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)[T_ ]?([0-2]\d)[-.]?([0-5]\d)(?:[-.]?([0-5]\d))?(?!\d)/;
const CLOCK =
  /(?<hour>\d\d?) ?(?:[:点时](?<minute>\d\d?)?分?(?::(?<second>\d\d(?:[.,]\d+)?))?|(?=[ap]\.?m\b)) ?(?:[ap]\.?m\b\.?)? ?(?<zone>z\b|utc|gmt)? ?(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?$)?/;

function sinceEpoch(count: number): number {
  let time = count * 1000;
  while (Math.abs(time) >= LARGEST_SECONDS * 1000) time /= 1000;
  return Math.round(time);
}

/**
 * The moments that a time, as a person or a program wrote it, can stand for. There is none if it is no time, and 5/8/2023
 * has one for each order of day and month. Without a zone it is this computer's.
 */
export function readTime(written: string | number): { dayFirst?: number; monthFirst?: number } {
  const always = (time: number) => (Number.isNaN(time) ? {} : { dayFirst: time, monthFirst: time });
  const text = String(written)
    .normalize('NFKC')
    .trim()
    .replace(
      COMPACT,
      (_, year, month, day, hour, minute, second = '00') => `${year}-${month}-${day} ${hour}:${minute}:${second}`,
    );
  if (ISO.test(text) || MAILED.test(text)) return always(Date.parse(text));
  if (/^-?\d+(\.\d+)?$/.test(text) && !/^(19|20)\d\d([01]\d[0-3]\d)?$/.test(text)) return always(sinceEpoch(+text));

  const folded = text.toLowerCase().replace(/\(.*?\)/g, '');
  const { dates, rest } = takeDates(folded.replace(/\s+/g, ' '));
  const [{ month = 1, day = 1, eitherOrder = false } = {}] = dates;
  const year = dates.find((date) => date.year)?.year;
  if (!year) return {};
  const clock = CLOCK.exec(rest.trim())?.groups ?? {};
  const figure = (name: string) => Number(clock[name]?.replace(',', '.') ?? 0);
  let hour = figure('hour');
  if (rest.includes('晚上') && hour === 12) hour = 24;
  else if (/p\.?m\b|下午|晚上/.test(rest) || (rest.includes('中午') && hour < 3)) hour = hour < 12 ? hour + 12 : hour;
  else if (/a\.?m\b|上午|凌晨/.test(rest)) hour %= 12;
  if (hour > 24 || figure('minute') > 59) return {};

  const at = (month: number, day: number) => {
    if (new Date(year, month - 1, day).getMonth() !== month - 1) return undefined;
    const parts = [year, month - 1, day, hour, figure('minute'), 0, Math.round(figure('second') * 1000)] as const;
    if (!clock.zone && !clock.sign) return new Date(...parts).getTime();
    return Date.UTC(...parts) - (clock.sign === '-' ? -1 : 1) * (figure('hours') * 60 + figure('minutes')) * 60_000;
  };
  return { dayFirst: at(month, day), monthFirst: eitherOrder ? at(day, month) : at(month, day) };
}
