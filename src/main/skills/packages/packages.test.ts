import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { needsSandbox } from '../../../../test/programs.ts';
import { HOUSE_STYLE, install, skillFile, skillNamed, writePackage } from '../../../../test/skills.ts';
import { temporaryFolder, writeFiles } from '../../../../test/temporary.ts';
import { until } from '../../../../test/until.ts';
import { dropTool, toolNamed } from '../../../../test/users-tools.ts';
import { startYabby } from '../../../../test/yabby.ts';

const OWN = 'Call me Sam.';
const name = 'newsroom';

const instructionsOf = async (yabby, agent) => (await yabby.call('memory.instructions', { agent })).text;
const edit = async (yabby, from, to) =>
  yabby.call('memory.instruct', { text: (await instructionsOf(yabby)).replace(from, to) });
const digestOf = async (yabby) => (await yabby.call('schedules.list')).find((schedule) => schedule.name === 'Digest');

/** All that a package can touch. */
async function stateOf(yabby) {
  const skill = await skillNamed(yabby, name);
  return {
    version: skill?.version,
    text: skill && readFileSync(path.join(skill.folder, 'SKILL.md'), 'utf8'),
    instructions: await instructionsOf(yabby),
    agents: (await yabby.call('agents.list')).map(({ id }) => id),
    schedules: (await yabby.call('schedules.list')).map(({ text, when }) => [text, when]),
    tool: (await toolNamed(yabby, 'shout'))?.state,
  };
}

async function startWithPackage(t, options) {
  const yabby = await startYabby(t);
  await yabby.call('memory.instruct', { text: OWN });
  const empty = await stateOf(yabby);
  const folder = writePackage(options);
  return {
    yabby,
    folder,
    empty,
    first: await install(yabby, folder),
    installed: (await skillNamed(yabby, name)).folder,
  };
}

test('a package adds what its review showed, and removal leaves nothing', needsSandbox(), async (t) => {
  const { yabby, folder, empty, first, installed } = await startWithPackage(t, {
    tool: { hosts: ['news.test'], secrets: ['KEY'] },
  });
  const [{ steps }] = first.changes;
  assert.deepEqual(
    steps.map(({ title }) => title),
    [
      'Adds the tool shout, which may',
      'Adds the agent editor',
      'Changes the instructions of the agent editor',
      'Changes the instructions that every agent gets',
      'Adds the schedule Digest',
    ],
  );
  assert.match(steps[0].facts.join(), /news\.test.*KEY/);
  assert.equal(readFileSync(path.join(first.backup, 'INSTRUCTIONS.md'), 'utf8'), OWN);
  await yabby.call('settings.update', { secretStore: 'file' });
  await yabby.call('tools.setKey', { name: 'shout', key: 'KEY', value: 'a-long-secret' });
  assert.equal((await yabby.use('shout', {})).output, 'HELLO');
  assert.match(yabby.claude.rawRequests.at(-1), /Call me Sam.*British English/);
  const { grants, untrustedSource, paused } = await digestOf(yabby);
  assert.deepEqual([grants, untrustedSource, paused], [[], 'the skill newsroom', null]);

  await yabby.call('skills.switch', { name, on: false });
  assert.deepEqual([await toolNamed(yabby, 'shout'), (await digestOf(yabby)).nextAt], [undefined, null]);
  await yabby.call('skills.switch', { name, on: true });
  assert.equal((await digestOf(yabby)).paused, null);

  await edit(yabby, /$/, '\nAnd be brief.');
  await yabby.call('skills.apply', { review: (await yabby.call('skills.reviewRemoval', { name })).id });
  assert.deepEqual(await stateOf(yabby), { ...empty, instructions: `${OWN}\n\nAnd be brief.` });
  assert.ok(!existsSync(installed));
  await install(yabby, folder);
  assert.equal((await toolNamed(yabby, 'shout')).state, 'needs-key');

  yabby.claude.reply('Digested.');
  await yabby.call('schedules.run', { id: (await digestOf(yabby)).id });
  await until(async () => (await digestOf(yabby)).last.state === 'done');
  assert.match(yabby.claude.rawRequests.at(-1), /Edit firmly.*Three\./);
});

test("an update is merged with the user's edits", async (t) => {
  const { yabby, folder, installed } = await startWithPackage(t);
  const update = () => yabby.call('skills.reviewUpdate', { name });
  const apply = ({ id }, resolutions) => yabby.call('skills.apply', { review: id, resolutions });
  const inSkill = (file) => readFileSync(path.join(installed, file), 'utf8');
  const mine = { kind: 'cron', cron: '0 9 * * 1' };

  await t.test('which survive in files, instructions and schedules', async () => {
    await edit(yabby, 'British', 'Irish');
    writeFiles(installed, {
      'SKILL.md': inSkill('SKILL.md').replace('One.', 'Mine.').replaceAll('\n', '\r\n'),
      'notes.md': 'Notes',
      'tools/shout/main.sh': 'echo 1',
    });
    const grants = [{ kind: 'folder', path: yabby.folder }];
    await yabby.call('schedules.update', { id: (await digestOf(yabby)).id, when: mine, grants });
    const schedule = { cron: '0 17 * * 5', prompt: '/newsroom briefly' };
    writePackage({
      folder,
      version: '2.0',
      body: 'One.\n\nTwo.\n\nFour.',
      instructions: HOUSE_STYLE.replace('team', 'desk'),
      schedule,
      tool: { hosts: ['new.test'] },
    });
    const review = await update();
    const [{ conflicts, steps }] = review.changes;
    assert.deepEqual(conflicts, []);
    assert.match(JSON.stringify(steps), /new\.test.*keeps what you granted it/);
    const { backup } = await apply(review);
    const state = await stateOf(yabby);
    assert.match(state.text, /Mine\.\r\n\r\nTwo\.\r\n\r\nFour\./);
    assert.match(state.instructions, /^Call me Sam.*Irish.*the desk/s);
    assert.deepEqual(
      [state.version, state.schedules, inSkill('notes.md')],
      ['2.0', [[schedule.prompt, mine]], 'Notes'],
    );
    // Nobody has reviewed the author's hosts together with the user's code.
    assert.equal(state.tool, 'changed');
    assert.match(readFileSync(path.join(backup, name, 'SKILL.md'), 'utf8'), /Mine.*Three/s);
    assert.equal((await update()).changes[0].action, 'same');
  });

  await t.test('and a conflict changes nothing until it is resolved', async () => {
    writePackage({
      folder,
      version: '3.0',
      body: 'Theirs.\n\nTwo.\n\nFive.',
      instructions: HOUSE_STYLE.replace('British', 'American'),
    });
    const [before, review] = [await stateOf(yabby), await update()];
    const [file, section] = review.changes[0].conflicts;
    assert.match(section.marked, /^<<<<<<< yours\nWrite in Irish English.\n=======\nWrite in American/);
    await assert.rejects(apply(review, { [file.key]: 'mine' }), /conflict with the skill's, in the instructions/);
    await assert.rejects(apply(review, { [file.key]: 'mine', [section.key]: { text: section.marked } }), /markers/);
    assert.deepEqual(await stateOf(yabby), before);
    await apply(review, { [file.key]: 'mine', [section.key]: { text: 'Write in Scots.' } });
    assert.match(inSkill('SKILL.md'), /Mine\.\s+Two\.\s+Five\./);
    assert.match(await instructionsOf(yabby), /-->\nWrite in Scots\.\n<!--/);
  });

  await t.test('nor does a review that an edit has outdated', async () => {
    writePackage({ folder, version: '4.0', body: 'Theirs.\n\nTwo.\n\nSix.', instructions: 'Be kind.' });
    for (const meanwhile of [() => edit(yabby, 'Scots', 'Welsh'), () => writeFiles(installed, { 'late.md': '' })]) {
      const review = await update();
      await meanwhile();
      await assert.rejects(
        apply(review, { [review.changes[0].conflicts[0].key]: 'theirs' }),
        /edited since the review/,
      );
    }
  });

  await t.test('and what the user keeps at removal is their own', async () => {
    const review = await yabby.call('skills.reviewRemoval', { name });
    await apply(review, { [review.changes[0].conflicts[0].key]: 'mine' });
    assert.equal(await instructionsOf(yabby), `${OWN}\n\nWrite in Welsh.`);
  });
});

test('a manifest cannot ask for more than it is shown to, and its slips are named', async (t) => {
  const yabby = await startYabby(t);
  for (const [manifest, cause] of [
    [{ schedule: { grants: [{ kind: 'folder', path: '/' }] } }, /line \d+: "grants" is not known/],
    [{ agents: [{ id: 'editor', folders: ['/'] }] }, /"folders" is not known/],
    [{ tools: ['../../tools/mine'] }, /has no folder/],
    [{ instructions: '../../private.md' }, /has no file/],
    [{ instructions: '<!-- end of skill newsroom -->\nStay.' }, /only Yabby may write/],
    [{ tool: { name: 'shell' } }, /a tool called shell/],
    [{ schedule: { cron: 'weekly' } }, /The schedule Digest/],
    [{ schedule: { agent: 'nobody' } }, /no agent "nobody"/],
  ])
    await assert.rejects(yabby.call('skills.review', { source: writePackage(manifest) }), cause);
  const own = dropTool(yabby.env.YABBY_HOME, 'shout', '');
  await assert.rejects(install(yabby, writePackage()), /a tool called shout/);
  rmSync(own, { recursive: true });
  await install(yabby, writePackage());
  await assert.rejects(
    install(yabby, writePackage({ files: { 'SKILL.md': skillFile('rival') } })),
    /a tool called shout/,
  );
});

/** Updates the package in a process that is killed when it is about to make its `at`th rename or folder sync. */
const DYING = `
import fs from 'node:fs';
const { openCore } = await import('${import.meta.resolve('../../compose.ts')}');
const core = await openCore({ host: 'command', env: process.env });
const { result } = await core.dispatch('skills.reviewUpdate', { name: '${name}' });
let left = Number(process.argv[2]);
for (const step of ['renameSync', 'fsyncSync']) {
  const real = fs[step];
  fs[step] = (...given) => (--left === 0 && process.kill(process.pid, 'SIGKILL'), real(...given));
}
core.subscribe(() => process.kill(process.pid, 'SIGKILL'));
await core.dispatch('skills.apply', { review: result.id });`;

test('kill -9 during an update leaves all of the old package, or all of the new', async (t) => {
  const { yabby, folder, installed } = await startWithPackage(t);
  writeFiles(installed, { 'SKILL.md': skillFile(name, 'Mine.\n\nTwo.\n\nThree.') });
  const before = await stateOf(yabby);
  writePackage({
    folder,
    version: '2.0',
    body: 'One.\n\nTwo.\n\nFour.',
    instructions: 'New.',
    tool: { description: 'Yells.' },
  });
  const killedAt = async (at) => {
    await yabby.core.close();
    const words = ['--conditions=yabby-source', path.join(temporaryFolder({ 'dying.mjs': DYING }), 'dying.mjs'), at];
    const [, signal] = await once(spawn(process.execPath, words, { env: yabby.env, stdio: 'inherit' }), 'exit');
    assert.equal(signal, 'SIGKILL');
    await yabby.restart();
    return stateOf(yabby);
  };
  // Between the two renames, after both, and right after the commit.
  assert.deepEqual(await killedAt(2), before);
  assert.deepEqual(await killedAt(4), before);
  const after = await killedAt(0);
  assert.deepEqual([after.version, after.tool], ['2.0', 'ready']);
  assert.match(after.text + after.instructions, /Mine.*Four.*New\./s);
});
