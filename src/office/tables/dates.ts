export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export interface SpelledDate {
  kind: 'date';
  /** The ISO date, with its time if it has one, under each order that the text allows: "03/04/2026" allows two. */
  readings: Partial<Record<DateOrder, string>>;
  /** The text means one day whatever the order, and so says nothing of how its neighbours are written. */
  plain?: boolean;
  /** 302 for "Mar-02", which is read as a month of 2002 unless its column says otherwise. */
  monthAndNumber?: number;
}

export const DAY_MS = 86_400_000;
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'ru'];
const TIME =
  /(?:^|[T,]? |T|(?<=日))(?<half>[上下]午)? ?(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)? ?(?<meridiem>[ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?$/i;
const WEEKDAY =
  /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\(?(?:星期|周)[一二三四五六日天]\)?| ?\([月火水木金土日]\)/i;

let monthNames: Map<string, number> | undefined;

export function monthOf(name: string): number {
  monthNames ??= new Map(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { month, day: 'numeric', timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, at) => {
          const spelled = format.formatToParts(Date.UTC(2001, at, 1)).find(({ type }) => type === 'month');
          return [spelled?.value.toLowerCase().replace('.', '') ?? '', at + 1] as const;
        });
      }),
    ),
  );
  return monthNames.get(name.toLowerCase()) ?? Number.NaN;
}

/** Whether a date can start with this word. */
export const opensDate = (word: string) => monthOf(word) > 0 || WEEKDAY.test(`${word} `);

const two = (number: number | string) => String(number).padStart(2, '0');

function isoDay(yearText = '', month: number | string = 1, day: number | string = 1): string | undefined {
  if (yearText.length !== 2 && yearText.length !== 4) return undefined;
  const year = yearText.length === 4 ? Number(yearText) : Number(yearText) + (Number(yearText) < 50 ? 2000 : 1900);
  const date = new Date(Date.UTC(year, Number(month) - 1, Number(day)));
  const real =
    year >= 1800 && year < 2300 && date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  return real ? `${year}-${two(month)}-${two(day)}` : undefined;
}

function mondayOfWeek(year: string, week: number): string | undefined {
  const fourth = new Date(Date.UTC(Number(year), 0, 4));
  const monday = fourth.getTime() + ((week - 1) * 7 - ((fourth.getUTCDay() + 6) % 7)) * DAY_MS;
  return week >= 1 && week <= 53 ? new Date(monday).toISOString().slice(0, 10) : undefined;
}

/** A month, a quarter or a week stands for its first day. */
const PLAIN_SPELLINGS: [RegExp, (...parts: string[]) => string | undefined][] = [
  [/^(\d{4})([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?$/, (year, _, month, day) => isoDay(year, month, day)],
  [/^(\d{4}|\d\d) ?[年년] ?(\d\d?) ?[月월]份?(?: ?(\d\d?) ?[日号일]?)?$/, isoDay],
  [/^(\d{4})[-/](\d\d?)$/, isoDay],
  [/^(\d\d?)[-/](\d{4})$/, (month, year) => isoDay(year, month)],
  [/^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/, (day, month, year) => isoDay(year, month, day)],
  [/^(\d\d)\.(\d\d)\.(\d\d)$/, (day, month, year) => isoDay(year, month, day)],
  [
    /^(\d\d?)(?:st|nd|rd|th|\.)?(?:[-/ ]| de )?(\p{L}{3,})\.?(?:,? |[-/]| de )?(\d{4}|\d\d)$/u,
    (day, name, year) => isoDay(year, monthOf(name), day),
  ],
  [
    /^(\p{L}{3,})\.?[- ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[- ])(\d{4})$/u,
    (name, day, year) => isoDay(year, monthOf(name), day),
  ],
  [/^(\p{L}{3,})\.?,?[- ](\d{4})$/u, (name, year) => isoDay(year, monthOf(name))],
  [/^(\d{4})[- ]?Q([1-4])$/i, (year, quarter) => isoDay(year, Number(quarter) * 3 - 2)],
  [/^Q([1-4])[-/ ](\d{4})$/i, (quarter, year) => isoDay(year, Number(quarter) * 3 - 2)],
  [/^(\d{4})-?W(\d\d)$/, (year, week) => mondayOfWeek(year, Number(week))],
];

function clockOf({ half, hour, minute, second = '00', meridiem }: Record<string, string | undefined>): string {
  const side = (meridiem ?? half)?.toLowerCase();
  const hours = side ? (Number(hour) % 12) + (side === 'pm' || side === '下午' ? 12 : 0) : Number(hour);
  return `T${two(hours)}:${minute}:${second}`.replace('T00:00:00', '');
}

/** A date as people write it. The day is the one written, whatever time zone follows it. */
export function readDate(text: string): SpelledDate | undefined {
  const whole = text.normalize('NFKC').replace(WEEKDAY, '');
  const time = TIME.exec(whole);
  const day = whole.slice(0, time?.index).trim();
  const clock = time?.groups ? clockOf(time.groups) : '';
  for (const [spelling, toIso] of PLAIN_SPELLINGS) {
    const parts = spelling.exec(day);
    const iso = parts && toIso(...parts.slice(1));
    if (iso) return { kind: 'date', readings: { ymd: iso + clock }, plain: true };
  }
  const [, name = '', number] = /^(\p{L}{3})-(\d\d)$/u.exec(day) ?? [];
  const month = number && isoDay(number, monthOf(name));
  if (month)
    return {
      kind: 'date',
      readings: { ymd: month + clock },
      plain: true,
      monthAndNumber: monthOf(name) * 100 + Number(number),
    };
  const [, first, , second, third] = /^(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d?)$/.exec(day) ?? [];
  if (!third) return undefined;
  const orders = {
    dmy: isoDay(third, second, first),
    mdy: isoDay(third, first, second),
    ymd: third.length > 2 ? undefined : isoDay(first, second, third),
  };
  const readings = Object.entries(orders).flatMap(([order, iso]) => (iso ? [[order, iso + clock]] : []));
  return readings.length > 0 ? { kind: 'date', readings: Object.fromEntries(readings) } : undefined;
}
