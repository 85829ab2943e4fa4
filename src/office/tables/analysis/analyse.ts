import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import type { Column } from '../columns.ts';
import { difference, ExactSum } from '../exact-sum.ts';
import { titleOf } from '../grid.ts';
import { NAMES } from '../words.ts';
import { gravestAnomalies, usualDays } from './anomalies.ts';
import { addsUp, chooseColumns, chooseTable, dayNamedBy, type Wanted } from './choose.ts';
import { type Entries, gather, MOST_GROUPS, type Tally, tallies } from './entries.ts';
import { growthOf, percentOf } from './growth.ts';
import type { Period } from './periods.ts';

const MOST_TOTALS = 120;

export interface Request extends Wanted {
  period?: Period;
  top?: number;
}

function topGroups({ groups, values, groupNames }: Entries, total: number, top: number) {
  const ranked = [...tallies(groups, values)]
    .map(([number, { sum, rows }]) => ({ group: groupNames[number] ?? '', total: sum.value, rows }))
    .sort((one, other) => (other.total - one.total) * (total < 0 ? -1 : 1) || (one.group < other.group ? -1 : 1));
  const shown = ranked.slice(0, top);
  const rest = shown.reduce((left, group) => difference(left, group.total), total);
  return {
    top_groups: shown.map((group) => ({ ...group, percent: percentOf(group.total * Math.sign(total), total) })),
    ...(ranked.length > top && { other_groups: { groups: ranked.length - top, total: rest } }),
  };
}

function byDates(entries: Entries): Map<number, Tally> {
  const [earliest, latest] = usualDays(entries);
  return tallies(entries.days, entries.values, (day) => day >= earliest && day <= latest);
}

/** For a table whose periods run across the top: "Jan 2026", "Feb 2026". */
function byColumnNames(totals: Map<Column, number>): Map<number, Tally> {
  const dated = [...totals].flatMap(([column, total]) => {
    const day = dayNamedBy(column);
    return day === undefined ? [] : [[day, { sum: new ExactSum().add(total), rows: column.survey.filled }] as const];
  });
  return new Map(dated.length > 1 ? dated : []);
}

export async function analyse(request: Request) {
  const { top = 10 } = request;
  const { table, notes } = await chooseTable(request);
  const chosen = chooseColumns(table, request);
  const { value, date, month, group } = chosen;
  const others = table.columns
    .filter((column) => column !== value && column !== date && addsUp(column))
    .slice(0, MOST_TOTALS);
  const sound = others.filter(({ problem, name }) => !problem && (!table.mixedCurrencies || NAMES.quantity(name)));
  const { entries, totals, notes: remarks } = await gather(table, chosen, [value, ...sound]);
  const rows = entries.rows.length;
  if (rows === 0) throw new YabbyError('failed', [`${titleOf(table.grid)} has no rows of data.`, ...remarks].join(' '));

  const total = totals.get(value) ?? 0;
  const byDay = date ? byDates(entries) : byColumnNames(totals);
  const grain = month ? 'month' : date?.kind === 'number' ? 'year' : undefined;
  const growth = byDay.size > 0 ? growthOf(byDay, request.period, grain) : undefined;
  const undated = date ? [...byDay.values()].reduce((left, tally) => left - tally.rows, rows) : 0;
  const unnumbered = entries.values.reduce((count, each) => count + Number(Number.isNaN(each)), 0);
  const price = table.columns.find(({ kind, name }) => kind === 'number' && NAMES.price(name));
  const cautions = [
    !addsUp(value) && `"${value.name}" looks like a price, a rate or a code, whose sum may mean nothing.`,
    price &&
      !request.value &&
      NAMES.quantity(value.name) &&
      `"${value.name}" is a count. sql_query can multiply it by "${price.name}".`,
    ...others.map(({ name, problem }) => problem && `There is no total of "${name}": ${problem}`),
    unnumbered > 0 && `The total leaves out ${plural(unnumbered, 'row')} with no number in "${value.name}".`,
    undated > 0 && `The periods leave out ${plural(undated, 'row')} whose date is missing or far from all others.`,
    !date &&
      (growth
        ? `The periods are the columns named after them. The total, groups and anomalies are those of "${value.name}".`
        : 'No column of dates with their years was found, so there is no growth figure.'),
    group &&
      entries.groupNames.length === 0 &&
      `"${group.name}" has over ${plural(MOST_GROUPS, 'value')}, too many to rank.`,
  ];
  return {
    summary: `${plural(rows, 'row')}, ${value.name} ${total.toLocaleString('en', { maximumFractionDigits: 10 })}`,
    ...(table.grid.sheet && { sheet: table.grid.sheet }),
    header_row: table.headerRow,
    columns: {
      value: value.name,
      date: date?.name ?? null,
      group: group?.name ?? null,
      all: table.columns.map(({ name }) => name),
    },
    rows,
    total,
    ...(value.unit && { unit: value.unit }),
    other_totals: Object.fromEntries(sound.map((column) => [column.name, totals.get(column)])),
    ...growth?.figures,
    ...(entries.groupNames.length > 0 && topGroups(entries, total, top)),
    ...gravestAnomalies(entries, top),
    notes: [...notes, ...remarks, ...cautions, ...(growth?.notes ?? [])].filter((note) => typeof note === 'string'),
  };
}
