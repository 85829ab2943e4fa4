import { isObject } from '../../system/is-object.ts';
import { fromJson } from '../../system/parse-as-meant.ts';

const MOST_PROGRESS_LINES = 10_000;

/** Text, or JSON that says it is progress. Any other JSON may be a record, which must not be dropped. */
function isProgress(line: string): boolean {
  if (!/^\s*(?:[{}\]"]|\[\s*(?:[[{"]|$))/.test(line)) return fromJson(line) === line;
  const value = fromJson(line);
  return isObject(value) && ('progress' in value || [value.type, value.event].includes('progress'));
}

/** Splits what a program printed into the progress lines that it began with, and the rest. */
export function progressIn(printed: string): { progress: string; result: string } {
  let start = 0;
  for (let count = 0; count < MOST_PROGRESS_LINES; count++) {
    const end = printed.indexOf('\n', start);
    if (end < 0 || !isProgress(printed.slice(start, end))) break;
    start = end + 1;
  }
  return { progress: printed.slice(0, start), result: printed.slice(start) };
}
