export const DAY_MINUTES = 24 * 60;

/** Days are numbered from 1970, as far as 2149. Day 0 stands for no date. */
export const DAYS = 0x10000;

/** A month or day past its range runs on into the next. */
export const dayNumber = (year: number, month: number, day: number) =>
  Date.UTC(year, month - 1, day) / (DAY_MINUTES * 60_000);

/** Minutes since 1970 by this computer's clock, so that a day is a whole number of them. */
export function minuteOf(time: number | null): number {
  if (time === null) return 0;
  const minute = Math.floor(time / 60_000 - new Date(time).getTimezoneOffset());
  return minute > 0 && minute < DAYS * DAY_MINUTES ? minute : 0;
}
