import type { Chart } from './chart.ts';

/** In the order of series. Each stands out from both a white and a dark page. */
export const CHART_COLOURS =
  '2F6FD0 E8703A 1FA187 8C62D6 C9961A D6548C 6B7A90 3AA5D1 7D9A2B B5533C 5560C9 A08468'.split(' ');

/** Groups thousands, and shows decimals only where they matter. */
export function numberFormatOf({ format, series }: Chart): string {
  const numbers = series.flatMap(({ values }) => values).filter((value) => value !== null);
  const largest = Math.max(...numbers.map(Math.abs));
  if (format) return format;
  if (largest >= 1000 || (largest >= 10 && numbers.every(Number.isInteger))) return '#,##0';
  return 'General';
}
