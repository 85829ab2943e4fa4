import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { YabbyError } from '../src/contract/errors.ts';
import { PARSERS } from './parsers.ts';

const LONGEST = 100_000;
const HANG_MS = 20_000;
/** Less work than this is mostly noise. */
const NOTICEABLE_MS = 200;
/** Four times the text takes a linear parser four times as long, and a quadratic one sixteen times. */
const MOST_GROWTH = 10;

const SIGNS = [
  ...' \t\n\r\0\\/"\'`<>[]{}()*_-#|:;,.!?&@$%=~01a苏\u2028\u00a0\ufeff\ud83d',
  ...['\r\n', '\n\n', '- ', '> ', '```', '<!--', '*a', '\\ud800', '{"a":', 'null', '1e999', '__proto__', 'constructor'],
];

/** Samples with parts of them cut out, and signs or other parts put in. */
function mutations(samples, mostEdits) {
  const place = fc.noBias(fc.nat(9999));
  const within = (text, at) => at % (text.length + 1);
  const sample = fc.constantFrom(...samples);
  const part = fc.tuple(sample, place, fc.integer({ min: 1, max: 12 }));
  const piece = fc.oneof(
    fc.noBias(fc.constantFrom(...SIGNS)),
    part.map(([text, at, length]) => text.substr(at % text.length, length)),
  );
  const edits = fc.array(fc.tuple(place, fc.nat(8), fc.option(piece, { nil: '' })), { maxLength: mostEdits });
  const edit = (text, [at, cut, put]) => text.slice(0, within(text, at)) + put + text.slice(within(text, at) + cut);
  const text = fc.tuple(sample, edits).map(([start, all]) => all.reduce(edit, start));
  const stretched = fc
    .tuple(text, place, piece)
    .map(([whole, at, repeated]) => [whole.slice(0, within(whole, at)), repeated, whole.slice(within(whole, at))]);
  return { text, stretched };
}

/** The processor time, in ms, that it takes to read a text or refuse it. */
function effortOf(parse, text) {
  const start = process.threadCpuUsage();
  try {
    parse(text);
  } catch (error) {
    if (!(error instanceof YabbyError)) throw error;
  }
  return process.threadCpuUsage(start).user / 1000;
}

/** Throws if the parser crashes or slows down when the middle of a text is repeated up to the longest that it takes. */
export function stretch(name, [before, repeated, after]) {
  const [parse, , longest = LONGEST] = PARSERS[name];
  const effortAt = (length) => {
    const text = before + repeated.repeat(length / repeated.length) + after;
    return runInNewContext('run()', { run: () => effortOf(parse, text) }, { timeout: HANG_MS });
  };
  const room = Math.max(0, longest - before.length - after.length);
  if (effortAt(room) < NOTICEABLE_MS) return;
  const [short, long] = [effortAt(room / 4), effortAt(room)];
  if (long < NOTICEABLE_MS || long < short * MOST_GROWTH) return;
  throw new Error(`It took ${long.toFixed(0)} ms, and ${short.toFixed(0)} ms for a quarter of the length`);
}

/** Tries `runs` short texts, and one long one for every fifty of those. */
export async function fuzz(name, { seed, runs }) {
  const [parse, samples] = PARSERS[name];
  const reads = fc.property(mutations(samples, 8).text, (text) => void effortOf(parse, text));
  await fc.assert(reads, { seed, numRuns: runs });
  const keepsUp = fc.property(mutations(samples, 2).stretched, (parts) => stretch(name, parts));
  await fc.assert(keepsUp, { seed, numRuns: runs / 50, endOnFailure: true });
}
