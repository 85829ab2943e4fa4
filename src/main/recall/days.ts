const DAY_MS = 86_400_000;

/** Days are numbered from 1970 in 16 bits. Day 0 stands for no date. */
export const DAYS = 0x10000;

/** A month or day past its range runs on into the next. */
export const dayNumber = (year: number, month: number, day: number) => Date.UTC(year, month - 1, day) / DAY_MS;

/** By this computer's calendar. */
export function dayOf(time: number | null): number {
  if (time === null) return 0;
  const date = new Date(time);
  const day = dayNumber(date.getFullYear(), date.getMonth() + 1, date.getDate());
  return day > 0 && day < DAYS ? day : 0;
}
