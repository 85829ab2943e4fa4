// `npm run bench -- fuzz [--seed 1] [--runs 20000] [PARSER...]`: exits with 1 if a parser crashes or slows down.
import { parseArgs } from 'node:util';
import { fuzz } from '../test/fuzz.ts';
import { PARSERS } from '../test/parsers.ts';

const options = { seed: { type: 'string', default: '1' }, runs: { type: 'string', default: '20000' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

for (const name of positionals.length > 0 ? positionals : Object.keys(PARSERS)) {
  try {
    await fuzz(name, { seed: Number(values.seed), runs: Number(values.runs) });
    console.log(`ok     ${name}`);
  } catch (error) {
    console.log(`FAILED ${name}\n${/^Counterexample.*/m.exec(error.message)}\n${error.cause?.stack ?? error}\n`);
    process.exitCode = 1;
  }
}
