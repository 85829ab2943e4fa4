import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseSkillFile, textOf } from './skill-file.ts';

const DESCRIPTION = 'Use when: the user says "ship it", or tags #release';
const PLAIN = `---\nname: ship-it\ndescription: ${DESCRIPTION}\nmetadata:\n  requires:\n    bins: [gh]\n---\n\n# Ship\n\nGo.\n`;

const read = (content, folder = 'folder') => parseSkillFile(textOf('SKILL.md', Buffer.from(content)), folder);

test('a SKILL.md loads with an unquoted colon, CRLF, a BOM, and however else it was saved or typed', () => {
  for (const [how, content] of Object.entries({
    plain: PLAIN,
    CRLF: PLAIN.replaceAll('\n', '\r\n'),
    BOM: `\uFEFF${PLAIN}`,
    'BOM and CRLF': `\uFEFF${PLAIN.replaceAll('\n', '\r\n')}`,
    'UTF-16': Buffer.from(`\uFEFF${PLAIN}`, 'utf16le'),
    'empty lines first, spaces last': `\n\n${PLAIN.replaceAll('\n', '  \n')}`,
    'no-break spaces': PLAIN.replaceAll(' ', '\u00a0'),
    tabs: PLAIN.replaceAll('  ', '\t'),
    capitals: PLAIN.replace('name: ship-it', 'Name: Ship It').replace('description', 'Description'),
    wrapped: PLAIN.replace(', or', ',\n  or'),
    folded: PLAIN.replace('description: ', 'description: >-\n  '),
    quoted: PLAIN.replace(DESCRIPTION, `'${DESCRIPTION}'`),
    'quotes in quotes': PLAIN.replace(DESCRIPTION, `"${DESCRIPTION}"`),
    'other keys': PLAIN.replace('metadata:', '作者：某人\nlast updated: today\nmetadata:'),
    'a slip in another key': PLAIN.replace('name:', 'argument-hint: [file] [more]\nname:'),
  })) {
    const { name, description, wishes } = read(content);
    assert.deepEqual([name, description, wishes], ['ship-it', DESCRIPTION, [{ kind: 'program', names: ['gh'] }]], how);
  }
});

test('what is left out is filled in, and what is ambiguous is refused with its cause', () => {
  const { name, description } = read('# Notes\n\nTakes notes\nin meetings.\n\nMore.', 'Meeting_Notes');
  assert.deepEqual([name, description], ['meeting-notes', 'Takes notes in meetings.']);
  assert.equal(read('---\ndescription: |\n  One\n  Two\n---\nGo.').description, 'One\nTwo');
  assert.equal(read('---\nname: ../../up\nversion: 1.10\n---\nGo.').name, 'up');
  assert.equal(read('---\nversion: 1.10\n---\nGo.').version, '1.10');
  assert.throws(() => read('---\nname: a\n\nGo.'), /never closes it/);
  assert.throws(() => read('---\nname: a\nname: b\n---\nGo.'), /gives "name" twice/);
  assert.throws(() => read('name: a\ndescription: b\n\nGo.'), /must start with its front matter/);
  assert.throws(() => read('---\nname: a\nstray words\n---\nGo.'), /not of the form .*stray words/);
  assert.throws(() => read(''), /neither a description nor instructions/);
  assert.throws(() => read('a'.repeat(600 * 1024)), /larger than 512 KiB/);
});

test("OpenClaw's needs are read from YAML, and from JSON in a string", () => {
  const json = '{"openclaw": {"os": ["darwin"], "requires": {"anyBins": ["a", "b"], "env": ["KEY"]}}}';
  for (const metadata of [json, `'${json}'`]) {
    assert.deepEqual(read(`---\nmetadata: ${metadata}\n---\nGo.`).wishes, [
      { kind: 'system', names: ['darwin'] },
      { kind: 'program', names: ['a', 'b'] },
      { kind: 'variable', names: ['KEY'] },
    ]);
  }
});
