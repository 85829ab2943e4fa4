import { test } from 'node:test';
import { fuzz, stretch } from './fuzz.ts';
import { PARSERS } from './parsers.ts';

for (const name of Object.keys(PARSERS)) {
  test(`damaged input is read or refused: ${name}`, () => fuzz(name, { seed: 1, runs: 100 }));
}

/** Texts that a simpler pattern takes quadratic time over, or that overflow a library's stack. */
const HARD = [
  ['summary', '<facts>', '\n', 'a'],
  ['SKILL.md', '---\nname: a\nversion: *', 'b', '\n---\nc'],
  ['tool.yaml', 'a:\n  b: c', ': d', '\ne: f'],
  ["an MCP tool's name", 'a', '-', 'b'],
  ['memory file', '- a\n   b', '\t', 'c'],
  ['heartbeat checklist', 'a', '\n ', 'b'],
  ['heartbeat checklist', 'a\n', ' ', 'b'],
  ['heartbeat checklist', 'a', '<!--', 'b'],
  ['numbers in a table', '-', ',- ', '0'],
];

for (const [name, ...parts] of HARD) {
  test(`${name} keeps up with a long run of ${JSON.stringify(parts[1])}`, () => stretch(name, parts));
}
