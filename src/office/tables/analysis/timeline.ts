import { remembering } from '../../reading/remembering.ts';
import { type Column, holdsYears, type Value } from '../columns.ts';
import { monthAndNumber, placesOfDays } from '../month-and-number.ts';
import { type NamedPeriod, namedPeriod } from '../named-periods.ts';
import { NAMES, TOTAL_WITHIN } from '../words.ts';
import { best } from './measure.ts';
import { dayOf, type Period } from './periods.ts';

const PER_YEAR = { week: 53, month: 12, quarter: 4, year: 100 };

/** When each amount falls. */
export interface Timeline {
  name: string;
  columns: Column[];
  /** How much time one date stands for, if the table says so. */
  grain?: Period;
  /** Only for periods that are no dates. */
  labelOf?(place: number): string;
  /** The day, or the place of a period among those that are no dates. NaN for none. */
  of(values: Value[], part: number): number;
}

/** Orders periods that have no year. A table that runs Nov, Dec, Jan, or back, crosses into another. */
export function placesOf(grain: NamedPeriod['grain'], appearing: number[]): (number: number) => number {
  const size = PER_YEAR[grain];
  const follows = (run: number[]) =>
    run
      .slice(1)
      .every((next, at) => next === (run[at] ?? 0) + 1 || (next === 1 && (run[at] ?? 0) >= Math.min(size, 52)));
  const [start = 0] = [appearing, appearing.toReversed()].find(follows) ?? [];
  return (number) => (number < start && grain !== 'year' ? number + size : number);
}

/** The weeks, months or quarters that a column holds, by name or by number, in the order in which they appear. */
export function periodsIn({ name, kind, survey }: Column) {
  if (kind === 'number') {
    const grain = (['week', 'month', 'quarter'] as const).find((each) => NAMES[each](name));
    const fits = grain && survey.whole && survey.least >= 1 && survey.most <= PER_YEAR[grain];
    return fits ? { grain, appearing: [...survey.smallNumbers] } : undefined;
  }
  const texts = kind === 'text' ? [...(survey.spellings?.keys() ?? [])] : [];
  const periods = texts.flatMap((text) => namedPeriod(text) ?? []);
  // May and April can be people too.
  if (!NAMES.date(name) && texts.some((text) => !namedPeriod(text) && !TOTAL_WITHIN.test(text))) return undefined;
  const grain = periods[0]?.grain;
  const appearing = periods.filter((period) => period.grain === grain).map(({ number }) => number);
  return grain && appearing.length * 2 > texts.length ? { grain, appearing: [...new Set(appearing)] } : undefined;
}

function ofDates(column: Column, at: number): Timeline {
  const day = remembering(dayOf);
  const grain = NAMES.week(column.name) ? 'week' : undefined;
  return { name: column.name, columns: [column], grain, of: (values) => day(String(values[at])) };
}

function ofYearlessDays(column: Column, at: number): Timeline {
  const placeOf = placesOfDays([...column.survey.monthsAndNumbers]);
  const labels = new Map<number, string>();
  const placed = remembering((text: string) => {
    const place = placeOf(monthAndNumber(text));
    labels.set(place, text);
    return place;
  });
  const labelOf = (place: number) => labels.get(place) ?? '';
  return { name: column.name, columns: [column], grain: 'day', labelOf, of: (values) => placed(String(values[at])) };
}

function ofPeriods(columns: Column[], column: Column, years: Column | undefined): Timeline | undefined {
  const { grain, appearing = [] } = periodsIn(column) ?? {};
  if (!grain) return undefined;
  const [at, yearAt] = [columns.indexOf(column), years ? columns.indexOf(years) : -1];
  const numberOf = remembering((value: Value | undefined) =>
    Number(namedPeriod(String(value))?.number ?? value ?? Number.NaN),
  );
  const about = {
    name: years ? `${years.name}, ${column.name}` : column.name,
    columns: years ? [years, column] : [column],
    grain,
  };
  const fiscal = years && (years.kind === 'text' || /fiscal|financial|fy|财/i.test(years.name));
  if (years && !fiscal && grain === 'month') {
    const day = remembering(dayOf);
    const dayAt = columns.findIndex(
      ({ name, survey }) => /^(?:day|tag|jour|日)$/i.test(name) && survey.most > 7 && survey.most < 32,
    );
    const two = (number: Value) => String(number).padStart(2, '0');
    return {
      ...about,
      grain: dayAt < 0 ? grain : undefined,
      of: (values) => day(`${values[yearAt]}-${two(numberOf(values[at]))}-${two(values[dayAt] ?? 1)}`),
    };
  }
  // Weeks and quarters are often a firm's own, so they are not turned into dates.
  const placeOf = placesOf(grain, !years || (fiscal && grain === 'month') ? appearing : []);
  const labels = new Map<number, string>();
  return {
    ...about,
    labelOf: (place) => labels.get(place) ?? '',
    of(values) {
      const [period, year] = [values[at], values[yearAt]];
      const place = (years ? numberOf(year) * PER_YEAR[grain] : 0) + placeOf(numberOf(period));
      if (!labels.has(place))
        labels.set(place, [year, typeof period === 'number' && column.name, period].filter(Boolean).join(' '));
      return place;
    },
  };
}

/** The more there are the better, but weeks 1 to 5 may be those of each month. */
function periodRank(column: Column): number {
  const { grain, appearing = [] } = periodsIn(column) ?? {};
  return grain === 'year' ? 0 : grain === 'week' && Math.max(...appearing) <= 5 ? 0.5 : appearing.length;
}

/** By the column asked for, or else by dates, by periods with any years beside them, or by years. */
export function timelineOf(columns: Column[], asked?: Column): Timeline | undefined {
  const years = columns.find(
    (column) => (NAMES.year(column.name) && holdsYears(column)) || periodsIn(column)?.grain === 'year',
  );
  const dates = best(
    columns.filter(({ kind, yearless, survey }) => (kind === 'date' || yearless) && survey.filled > 0),
    ({ name, survey }) => (survey.counts.date + survey.counts.number) * (NAMES.otherDate(name) ? 0.5 : 1),
  );
  const periods = best(columns.filter(periodsIn), periodRank);
  const column = asked ?? dates ?? periods ?? years;
  if (!column) return undefined;
  const at = columns.indexOf(column);
  if (column.yearless) return ofYearlessDays(column, at);
  if (column.kind === 'date') return ofDates(column, at);
  if (!holdsYears(column)) return ofPeriods(columns, column, years === column ? undefined : years);
  return { name: column.name, columns: [column], grain: 'year', of: (values) => dayOf(`${values[at]}-01-01`) };
}
