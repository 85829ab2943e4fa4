import type { Chart } from '../../contract/chart.ts';

/** Round marks from the lowest value to the highest, with zero among them unless a line lies far from it. */
export function marksFor(values: number[], needsZero: boolean): number[] {
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const isFar = !needsZero && least !== most && (least > most * 0.8 || most < least * 0.8);
  const [low, high] = isFar ? [least, most] : [Math.min(0, least), Math.max(0, most)];
  const rough = (high - low || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, place) => Number(((first + place) * step).toPrecision(15)));
}

/** Where each series' bar starts and ends, for each category. Stacked gains and losses pile up apart. */
export const barsOf = ({ categories, series, stacked, type }: Chart) =>
  categories.map((_, place) => {
    const piles = { up: 0, down: 0 };
    return series.map(({ values }) => {
      const value = values[place] ?? null;
      if (value === null) return null;
      const side = value < 0 ? 'down' : 'up';
      const from = stacked && type !== 'line' ? piles[side] : 0;
      piles[side] += value;
      return { from, to: from + value };
    });
  });
