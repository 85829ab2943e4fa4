import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import { remembering } from '../../reading/remembering.ts';
import { difference, ExactSum } from '../exact-sum.ts';
import { titleOf } from '../grid.ts';
import { NAMES, nameKey } from '../words.ts';
import { type Anomaly, anomaliesIn, type Entries, fingerprintOf, usualDays } from './anomalies.ts';
import { addsUp, chooseColumns, chooseTable, type Wanted } from './choose.ts';
import { growthOf, percentOf, type Tally } from './growth.ts';
import { dayOf, isoOf, type Period } from './periods.ts';

const MOST_GROUPS = 200_000;
const MOST_OTHER_TOTALS = 24;

export interface Request extends Wanted {
  period?: Period;
  top?: number;
}

function tallies(keys: number[], values: number[], wanted: (key: number) => boolean = () => true): Map<number, Tally> {
  const all = new Map<number, Tally>();
  for (const [at, key] of keys.entries()) {
    if (!wanted(key)) continue;
    const tally = all.get(key) ?? { sum: new ExactSum(), rows: 0 };
    if (tally.rows++ === 0) all.set(key, tally);
    tally.sum.add(values[at] || 0);
  }
  return all;
}

/** Numbers each group by its name, however that is spelled. */
function groupNumbers(column: string | undefined) {
  const names: string[] = [];
  const numbers = new Map<string, number>();
  const numberOf = remembering((name: string) => {
    const key = column && NAMES.code(column) ? name : nameKey(name);
    if (!numbers.has(key)) numbers.set(key, names.push(name) - 1);
    if (names.length > MOST_GROUPS)
      throw new YabbyError(
        'too_large',
        `"${column}" has over ${plural(MOST_GROUPS, 'different value')}. Give another group, or use sql_query.`,
      );
    return numbers.get(key) ?? 0;
  });
  return { names, numberOf };
}

function topGroups({ groups, values }: Entries, names: string[], total: number, top: number) {
  const ranked = [...tallies(groups, values)]
    .map(([number, { sum, rows }]) => ({ group: names[number] ?? '', total: sum.value, rows }))
    .sort(
      (one, other) => (other.total - one.total) * (total < 0 ? -1 : 1) || one.group.localeCompare(other.group, 'en'),
    );
  const shown = ranked.slice(0, top);
  const rest = shown.reduce((left, group) => difference(left, group.total), total);
  return {
    top_groups: shown.map((group) => ({ ...group, percent: percentOf(group.total * Math.sign(total), total) })),
    ...(ranked.length > top && { other_groups: { groups: ranked.length - top, total: rest } }),
  };
}

function gravest(anomalies: Iterable<Anomaly>, top: number) {
  let [kept, count]: [Anomaly[], number] = [[], 0];
  const cut = () => kept.sort((one, other) => other.weight - one.weight || one.row - other.row).slice(0, top);
  for (const anomaly of anomalies) {
    count++;
    if (kept.push(anomaly) > 1000) kept = cut();
  }
  return { anomaly_count: count, anomalies: cut().map(({ weight: _, ...shown }) => shown) };
}

export async function analyse(request: Request) {
  const { top = 10 } = request;
  const { table, notes } = await chooseTable(request);
  const { value, date, group } = chooseColumns(table, request);
  const { columns } = table;
  const others = columns
    .filter((column) => column !== value && column !== date && addsUp(column))
    .slice(0, MOST_OTHER_TOTALS);
  const summed = [
    value,
    ...others.filter(({ problem, name }) => !problem && (!table.mixedCurrencies || NAMES.quantity(name))),
  ].map((column) => ({ column, at: columns.indexOf(column), sum: new ExactSum() }));
  const [valueAt = -1, dateAt = -1, groupAt = -1] = [value, date, group].map((column) =>
    column ? columns.indexOf(column) : -1,
  );
  const groups = groupNumbers(group?.name);
  const day = remembering((written: string | number) =>
    dayOf(typeof written === 'number' ? `${written}-01-01` : written),
  );
  const distinctive = columns.length > 2 && (date !== undefined || columns.some(({ name }) => NAMES.code(name)));

  const entries: Entries = { rows: [], values: [], days: [], groups: [], fingerprints: [] };
  const used = [...summed.map(({ column }) => column), ...[date, group].flatMap((column) => column ?? [])];
  const remarks = await table.scan(
    (values, row, cells) => {
      for (const { at, sum } of summed) sum.add(Number(values[at]));
      entries.rows.push(row);
      entries.values.push(Number(values[valueAt] ?? Number.NaN));
      entries.groups.push(groups.numberOf(group ? String(values[groupAt] ?? '(blank)') : ''));
      if (date) entries.days.push(day(values[dateAt] ?? ''));
      if (distinctive)
        entries.fingerprints.push(
          fingerprintOf(values.map((each, at) => each ?? cells[columns[at]?.index ?? at] ?? '')),
        );
    },
    [...new Set(used)],
  );
  if (entries.rows.length === 0)
    throw new YabbyError('failed', [`${titleOf(table.grid)} has no rows of data.`, ...remarks].join(' '));

  const total = summed[0]?.sum.value ?? 0;
  const [earliest, latest] = usualDays(entries);
  const byDay = tallies(entries.days, entries.values, (each) => each >= earliest && each <= latest);
  const days = [...byDay.keys()].sort((one, other) => one - other);
  const growth =
    days.length > 0 ? growthOf(byDay, request.period, date?.kind === 'number' ? 'year' : undefined) : undefined;
  const undated = date ? entries.rows.length - [...byDay.values()].reduce((all, { rows }) => all + rows, 0) : 0;
  const unnumbered = entries.values.filter(Number.isNaN).length;
  const cautions = [
    !addsUp(value) &&
      `"${value.name}" looks like a price, a rate or a code, whose sum may mean nothing. Give value, or use sql_query.`,
    ...others.map(({ name, problem }) => problem && `There is no total of "${name}": ${problem}`),
    unnumbered > 0 && `The total leaves out ${plural(unnumbered, 'row')} with no number in "${value.name}".`,
    undated > 0 && `The periods leave out ${plural(undated, 'row')} whose date is missing or far from all others.`,
    !date && 'No column of dates was found, so there is no growth figure.',
  ];
  return {
    summary: `${plural(entries.rows.length, 'row')}, ${value.name} ${total.toLocaleString('en', { maximumFractionDigits: 10 })}`,
    ...(table.grid.sheet && { sheet: table.grid.sheet }),
    header_row: table.headerRow,
    columns: {
      value: value.name,
      date: date?.name ?? null,
      group: group?.name ?? null,
      all: columns.map(({ name }) => name),
    },
    rows: entries.rows.length,
    total,
    ...(value.unit && { unit: value.unit }),
    other_totals: Object.fromEntries(summed.slice(1).map(({ column, sum }) => [column.name, sum.value])),
    ...(growth && { from: isoOf(days[0] ?? 0), to: isoOf(days.at(-1) ?? 0), ...growth.figures }),
    ...(group && topGroups(entries, groups.names, total, top)),
    ...gravest(anomaliesIn(entries, groups.names, date !== undefined), top),
    notes: [
      ...notes,
      ...remarks,
      ...cautions.filter((caution) => typeof caution === 'string'),
      ...(growth?.notes ?? []),
    ],
  };
}
