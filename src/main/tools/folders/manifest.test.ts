import assert from 'node:assert/strict';
import { test } from 'node:test';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { manifestText, parseManifest } from './manifest.ts';

const CLEAN = `name: weather
description: Prévisions, 天气
command: python3 "my main.py" --fast
input_schema:
  type: object
  properties:
    city:
      type: string
    report:
      type: string
  required: [city]
paths:
  write: [report]
hosts: [api.example.com, example.org:8443]
secrets: [API_KEY]
timeout: 30
`;

const meaning = ({ input, output, ...rest }) => rest;

test('a manifest means the same however it was saved or spelt', async () => {
  const clean = meaning(parseManifest(CLEAN));
  assert.deepEqual(clean.command, ['python3', 'my main.py', '--fast']);
  for (const [name, text] of [
    ['tool.yaml', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['tool.yaml', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['Tool.yml', `---\n${CLEAN}version: 1.0\noutput_schema:\n`],
    ['tool.yaml', CLEAN.replaceAll(' ', '\u00a0').replace(/(?<![:\s]|^)\u00a0/gm, ' ')],
    ['tool.yaml', CLEAN.replace('name: weather', 'Name: Weather').replace('input_schema', 'inputSchema')],
    ['tool.yaml', CLEAN.replace(/\[(.*)\]/g, '$1').replace('30', '"30"')],
    ['tool.yaml', CLEAN.replace('api.example.com', 'https://API.example.com/')],
    ['tool.yaml', CLEAN.replace('  type: object\n', '').replace(/:\n +type: string/g, ': String')],
    ['tool.yaml', CLEAN.replace(/python3.*/, '[python3, my main.py, --fast]')],
  ]) {
    assert.deepEqual(
      meaning(parseManifest(await manifestText(temporaryFolder({ [name]: text })))),
      clean,
      String(text),
    );
  }
});

test('what is empty counts as left out', () => {
  const bare = 'name: a\ndescription: A\ncommand: a\n';
  for (const empty of ['', '[]', '{}', '""']) {
    const text = bare + ['paths', 'hosts', 'secrets', 'output_schema'].map((key) => `${key}: ${empty}\n`).join('');
    assert.deepEqual(meaning(parseManifest(text)), meaning(parseManifest(bare)), empty);
  }
});

test('a path may lie in an object that lists no properties', () => {
  const free = CLEAN.replace(/(?<=report:\n +type: )string/, 'object').replace('[report]', '[report.file]');
  assert.deepEqual(parseManifest(free).paths.write, ['report.file']);
});

test('ordinary JSON Schema is checked, in any draft', () => {
  const size = { enum: ['s', 'm'], readOnly: true };
  const to = ($ref) => ({ properties: { a: { $ref } } });
  for (const [schema, good, bad] of [
    [{ ...to('#/definitions/Size'), definitions: { Size: size } }, { a: 's' }, { a: 'x' }],
    [
      { $schema: 'http://json-schema.org/draft-07/schema#', ...to('#/$defs/S'), $defs: { S: size } },
      { a: 's' },
      { a: 1 },
    ],
    [{ ...to('#/$defs/Box/properties/size'), $defs: { Box: { properties: { size } } } }, { a: 's' }, { a: {} }],
    [{ $ref: '#/$defs/Tree', $defs: { Tree: to('#/$defs/Tree') } }, { a: { a: {} } }, { a: { a: 1 } }],
    [to('#'), { a: { a: {} } }, { a: { a: 1 } }],
    [{ type: 'object', required: ['a'] }, { a: null, b: 1 }, { b: 1 }],
    [{ properties: { a: { minimum: 0 } } }, { a: 0 }, { a: -1 }],
    [{ properties: { a: 'string', b: 'string' }, anyOf: [{ required: ['a'] }, { required: ['b'] }] }, { b: '' }, {}],
  ]) {
    const manifest = { name: 'a', description: 'A', command: 'a', input_schema: schema, output_schema: schema };
    const { input, output } = parseManifest(JSON.stringify(manifest));
    for (const check of [input, output]) {
      assert.deepEqual(
        [check.safeParse(good).data, check.safeParse(bad).success],
        [good, false],
        JSON.stringify(schema),
      );
    }
  }
});

test('a slip is named with its line', () => {
  for (const [from, to, expected] of [
    ['  write', '\twrite', /line 13: Indent with spaces/],
    ['Prévisions', 'Note: it', /line 2: Put text that holds ": " in quotes/],
    ['hosts', 'host', /line 14: "host" is not known.* hosts,/],
    ['  write', '  writes', /line 13: "writes" is not known.* read, write, edit/],
    ['timeout: 30', 'timeout: 30s', /line 16: "timeout" must be a whole number of seconds/],
    ['timeout: 30', 'name: again', /line 16: This key is given twice/],
    ['timeout: 30', 'Hosts: other.example.com', /line 16: This key is given twice/],
    ['timeout: 30', 'hidden: true', /line 16: "hidden" is not known/],
    ['name: weather', 'name: my weather', /line 1: "name" must start with a letter/],
    ['--fast', '| tee log', /line 3: "command" is one program/],
    ['type: string', 'type: str', /line 8: "type" must be one of string, number/],
    ['type: string', 'required: true', /line 8: "required" must be a list of names/],
    ['type: string', 'max_length: 5', /line 8: "max_length" is not a JSON Schema keyword/],
    ['type: string', '{type: string, description: a, b}', /line 8: "b" .* comma in quotes/],
    ['type: string', '$ref: "#/$defs/gone"', /line 4: This schema cannot be used/],
    ['[city]', '[town]', /line 11: "town" is required, but is not among the properties/],
    ['[report]', '[~/Documents]', /line 13: A fixed path can only be read/],
    ['[report]', '[reprot]', /line 13: "reprot" is neither a text argument/],
    ['write: [report]', 'write: [report]\n  read: [report]', /line 13: "report" is listed twice/],
    ['api.example.com', '"*.example.com"', /line 14: .*is not a host/],
    ['[API_KEY]', '[API_KEY=hunter2]', /line 15: "secrets" must be names of variables(?!.*hunter2)/],
    ['[API_KEY]', '[PATH]', /line 15: Yabby sets PATH itself/],
    [/command.*\n/, '', /tool.yaml: "command" is missing/],
    [CLEAN, '', /tool.yaml: A manifest takes these keys/],
  ]) {
    assert.throws(() => parseManifest(CLEAN.replace(from, () => to)), expected, to);
  }
});

test('a manifest that is too large, too deep or self-referring is refused', async () => {
  await assert.rejects(manifestText(temporaryFolder({ 'tool.yaml': '#'.repeat(70_000) })), /at most 64 KiB/);
  assert.throws(() => parseManifest(`${CLEAN}output_schema: &self\n  items: *self`), /nested at most/);
  const levels = Array.from({ length: 12 }, (_, at) => `  l${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]`);
  assert.throws(() => parseManifest(`${CLEAN}version:\n  l0: &l0 x\n${levels.join('\n')}`), /alias count/);
});
