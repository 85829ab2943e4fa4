import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { temporaryFolder } from '../../../test/temporary.ts';
import { openDatabase } from '../database/open.ts';
import { Memories } from '../memory/memories.ts';
import { Grants } from '../permissions/grants.ts';
import { decide } from '../permissions/policy.ts';
import { openConversation } from '../runs/open-conversation.ts';
import { systemClock as clock } from '../system/clock.ts';
import { pathsIn } from '../system/paths.ts';
import { allowsTool } from '../tools/allowed.ts';
import { plainAgent } from './agents.ts';
import { Journal } from './journal.ts';
import { recordsIn } from './records.ts';
import { allowsSkill } from './scopes.ts';

const root = temporaryFolder({ 'a/b/c/x': '', 'a-old/x': '', 'd/x': '' });
const FOLDERS = ['a', 'a/b', 'a/b/c', 'a-old', 'd'].map((name) => path.join(root, name));
const AGENTS = ['default', 'manager', 'worker'];
const TOOLS = ['shell', 'read_file', 'memory', 'email_sender'];
const SKILLS = ['one', 'two'];
const RULES = [
  ...FOLDERS.map((folder) => ({ kind: 'folder', path: folder })),
  { kind: 'url', template: 'http://news.test/*' },
  { kind: 'host', host: 'nas.test:80' },
  ...[true, false].map((afterUntrusted) => ({ kind: 'send', via: 'mail', to: 'a@example.test', afterUntrusted })),
];
const EFFECTS = [
  ...FOLDERS.flatMap((folder) => ['read', 'change'].map((kind) => ({ kind, path: path.join(folder, 'x') }))),
  { kind: 'fetch', url: 'http://news.test/1', vouched: false, privateAddress: false },
  { kind: 'fetch', url: 'http://nas.test/', vouched: true, privateAddress: true },
  { kind: 'send', via: 'mail', to: ['a@example.test'], content: '' },
  { kind: 'command', command: 'ls', words: ['ls'], hosts: [], outside: true },
];

const limit = (items) => fc.option(fc.subarray(items), { freq: 2 });
const anAgent = fc.record({
  tools: limit(TOOLS),
  skills: limit(SKILLS),
  folders: limit(FOLDERS),
  memory: fc.constantFrom('shared', 'shared', 'own', 'none'),
  localOnly: fc.boolean(),
});
const aLink = fc.record({
  agent: fc.constantFrom(...AGENTS),
  reach: fc.constantFrom('all', 'all', 'own', 'guests'),
  circle: fc.constantFrom(null, 'group:1', 'group:2'),
  private: fc.constantFrom(false, false, false, true),
  source: fc.constantFrom(null, null, 'a page'),
  rules: fc.subarray(RULES),
});

/** All that a conversation can do, as words. What is allowed may also be asked for. */
function powersOf({ conversations, files, grants, memories, scopes }, id) {
  const scope = scopes.of(id);
  const situation = {
    grants: grants.rulesFor(id),
    bounds: { circle: scope.circle, folders: scope.agent.folders },
    ...{ forbidden: [], scratchFolder: files.scratchFolder(id), sandboxWorks: true, fetches: 0 },
    untrusted: conversations.get(id).untrustedSource !== null,
  };
  const reader = memories.readerFor(id);
  return [
    ...EFFECTS.flatMap((effect) => {
      const lifted = { deny: [], ask: ['ask'], allow: ['ask', 'do'] }[decide([effect], situation).verdict];
      return lifted.map((how) => `${how} ${JSON.stringify(effect)}`);
    }),
    ...TOOLS.filter((name) => allowsTool(scope, name)),
    ...SKILLS.filter((name) => allowsSkill(scope, name)),
    ...(reader ? memories.rows.newest({ seenBy: reader }).map(({ text }) => text) : []),
    ...(scope.agent.localOnly || scope.orphaned ? [] : ['a cloud model']),
  ];
}

test('delegated work can do nothing that its origin cannot, whatever becomes of that', async (t) => {
  const paths = pathsIn(temporaryFolder(), temporaryFolder());
  const journal = new Journal(openDatabase(paths));
  t.after(() => journal.close());
  const base = { ...recordsIn(journal, paths, clock), clock, settings: { current: { memory: true } } };
  const grants = new Grants({ ...base, home: paths.home, forbidden: [], launchFolders: [], gatewayPort() {} });
  const parts = { ...base, grants, memories: new Memories({ ...base, recall: { put() {} } }) };
  const { agents, conversations } = parts;
  const shelves = [{}, ...AGENTS.map((agent) => ({ agent })), { circle: 'group:1' }, { circle: 'group:2' }];
  for (const shelf of shelves) {
    const wording = { text: `the memory ${JSON.stringify(shelf)}`, origin: 'owner' };
    parts.memories.rows.add({ layer: 'note', agent: null, day: null, section: '', ...shelf }, wording);
  }
  const assertWithin = (some, all) =>
    assert.deepEqual(
      some.filter((power) => !all.includes(power)),
      [],
    );
  const threeAgents = fc.tuple(anAgent, anAgent, anAgent);
  let compared = 0;

  function check(first, later, shared, links, fate) {
    const setAgents = (limits) => AGENTS.map((id, at) => agents.save({ ...plainAgent(id), ...limits[at] }));
    journal.run('DELETE FROM conversations');
    journal.run('DELETE FROM grants');
    setAgents(first);
    for (const rule of shared) grants.add(rule);
    const line = [];
    for (const [at, { source, rules, ...link }] of links.entries()) {
      try {
        line.push(openConversation(parts, { ...link, sessionKey: `c${at}`, title: '', parent: line.at(-1) }));
      } catch (error) {
        assert.equal(error.code, 'denied');
        continue;
      }
      if (source) conversations.markUntrusted(line.at(-1), source);
      for (const rule of rules) grants.add(rule, line.at(-1));
    }
    for (const limits of [first, later]) {
      setAgents(limits);
      const powers = line.map((id) => powersOf(parts, id));
      for (let at = 1; at < line.length; at++, compared++) assertWithin(powers[at], powers[at - 1]);
    }
    if (line.length < 2) return;
    const before = powersOf(parts, line.at(-1));
    conversations[fate.what](conversations.get(line[fate.at % (line.length - 1)]));
    assertWithin(powersOf(parts, line.at(-1)), before);
  }

  const links = fc.array(aLink, { minLength: 2, maxLength: 4 });
  const fate = fc.record({ what: fc.constantFrom('delete', 'archive'), at: fc.nat(3) });
  const inOneCommit = (...values) => journal.commitLightly(() => check(...values));
  await fc.assert(fc.property(threeAgents, threeAgents, fc.subarray(RULES), links, fate, inOneCommit), {
    numRuns: 400,
  });
  assert.ok(compared > 400);
});
