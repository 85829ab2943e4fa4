import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needs, needsSandbox } from '../../../test/programs.ts';
import { openSandbox, processesOf } from '../../../test/sandbox.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';
import { findProgram } from './environment.ts';
import { OUTPUT_LIMITS } from './output.ts';
import { seccompFolder } from './runtime.ts';

/** A plain child, one that leaves its session and its parent, and one that ignores polite signals. */
const TREE = `sleep 91 & (setsid sleep 92 >/dev/null 2>&1 &); (trap '' TERM HUP INT; exec sleep 93) &`;
const treeIsUp = (home) => until(() => processesOf(home).filter((line) => /^sleep 9\d$/.test(line)).length === 3);
/** A waiting spare shell is no part of the command. */
const leftOf = (home) => processesOf(home).filter((line) => line.startsWith('sleep'));
const allEnd = (home) => until(() => processesOf(home).length === 0, 5_000);

for (const [where, method] of Object.entries({ 'in the sandbox': 'run', 'outside the sandbox': 'runOutside' })) {
  describe(`a command ${where}`, { skip: needsSandbox().skip || needs('setsid').skip }, () => {
    test('has no input, and gives its output in order with its exit code', async (t) => {
      const run = openSandbox(t)[method];
      const command = 'cat; read -r line || echo closed; echo two >&2; echo three > /dev/stderr; exit 7';
      const { output, exitCode, endedBy } = await run(command);
      assert.deepEqual([output, exitCode, endedBy], ['closed\ntwo\nthree\n', 7, null]);
    });

    test('takes its background jobs with it when it ends', async (t) => {
      const box = openSandbox(t);
      assert.equal((await box[method](`${TREE} sleep 0.2; echo done`)).output, 'done\n');
      await box.sandbox.close();
      await allEnd(box.home);
    });

    test('ends with its whole tree on Stop', async (t) => {
      const box = openSandbox(t);
      const stop = new AbortController();
      const running = box[method](`${TREE} wait`, { signal: stop.signal });
      await treeIsUp(box.home);
      stop.abort();
      assert.equal((await running).endedBy, 'stop');
      await until(() => leftOf(box.home).length === 0, 5_000);
    });

    test('ends with its whole tree at the time limit, and keeps what it printed', async (t) => {
      const box = openSandbox(t);
      const { output, endedBy } = await box[method](`${TREE} echo begun; wait`, { timeoutMs: 1000 });
      assert.deepEqual([output, endedBy], ['begun\n', 'timeout']);
      await until(() => leftOf(box.home).length === 0, 5_000);
    });

    test('ends with its whole tree when Yabby quits', async (t) => {
      const box = openSandbox(t);
      const running = box[method](`${TREE} wait`);
      await treeIsUp(box.home);
      await box.sandbox.close();
      assert.equal((await running).endedBy, 'stop');
      await allEnd(box.home);
    });

    test('leaves no process, not even a spare shell or a relay, when Yabby is killed', async (t) => {
      const script = `
        const { openSandbox } = await import(${JSON.stringify(import.meta.resolve('../../../test/sandbox.ts'))});
        const box = openSandbox({ after() {} });
        await box.run('true', { network: null });
        await new Promise((resolve) => setTimeout(resolve, 100));
        console.log(box.home);
        await box.${method}(${JSON.stringify(`${TREE} wait`)});`;
      const host = spawn(process.execPath, ['--conditions=yabby-source', '--input-type=module', '-e', script], {
        env: { PATH: process.env.PATH, TMPDIR: temporaryFolder() },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      t.after(() => host.kill('SIGKILL'));
      const home = String(await once(host.stdout, 'data')).trim();
      await treeIsUp(home);
      assert.equal(
        processesOf(home).some((line) => /^\S*socat /.test(line)),
        method === 'run',
      );
      host.kill('SIGKILL');
      await allEnd(home);
    });

    test('never starts if its start cannot be recorded', async (t) => {
      const box = openSandbox(t);
      const begin = () => assert.fail('the disk is full');
      await assert.rejects(box[method]('touch ran', { begin }), /the disk is full/);
      assert.ok(!existsSync(path.join(box.folder, 'ran')));
    });
  });
}

// Bubblewrap takes some milliseconds to tie its child's life to Yabby's. These stand-ins for it widen that moment.
const SLOW_STARTS = {
  'waits for bubblewrap to let it go on': 'sleep 94 & touch "$HOME/begun"; exec sleep 95',
  'is in a session of its own, but not yet tied to Yabby': `for word; do shift; [ "$word" = --die-with-parent ] || set -- "$@" "$word"; done
    exec setsid sh -c 'touch "$HOME/begun"; cat; exec "$@"' sh ${findProgram('bwrap', process.env)} "$@"`,
};

for (const [moment, script] of Object.entries(SLOW_STARTS)) {
  const skip = needsSandbox().skip || needs('bwrap', 'setsid').skip;
  test(`a sandbox that ${moment} ends when Yabby is killed`, { skip }, async (t) => {
    const home = temporaryFolder();
    const bwrap = path.join(home, 'bwrap');
    writeFileSync(bwrap, `#!/bin/sh\n${script}`, { mode: 0o755 });
    const starting = `
      const { ConfinedShells } = await import(${JSON.stringify(import.meta.resolve('./confined-shells.ts'))});
      const [home, bwrap, socat, helpers] = process.argv.slice(1);
      const view = { readable: ['/usr', '/bin', '/lib', '/lib64', helpers], writable: [home], locked: [], hidden: [] };
      const shells = new ConfinedShells({ bash: '/bin/bash', bwrap, socat }, home, {});
      await shells.start({ view, env: { HOME: home, PATH: process.env.PATH }, gated: true });`;
    const given = [home, bwrap, findProgram('socat', process.env), seccompFolder()];
    const host = spawn(process.execPath, [
      '--conditions=yabby-source',
      '--input-type=module',
      '-e',
      starting,
      ...given,
    ]);
    t.after(() => host.kill('SIGKILL'));
    await until(() => existsSync(path.join(home, 'begun')));
    host.kill('SIGKILL');
    await allEnd(home);
  });
}

describe('output', needsSandbox(), () => {
  test('a flood is ended, and only its start and its end are held or shown', async (t) => {
    let shown = 0;
    const progress = (text) => {
      shown += text.length;
    };
    const { output, endedBy } = await openSandbox(t).run('echo first; yes "$(printf %080d 0)"', { progress });
    assert.equal(endedBy, 'output');
    assert.match(output, /^first\n[0\n]+\[The middle, about \d+ MiB, was dropped/);
    assert.ok(output.length < OUTPUT_LIMITS.keptBytes * 1.05 && shown < OUTPUT_LIMITS.liveBytes * 1.1);
  });

  test('colours, progress bars and broken bytes become plain text', async (t) => {
    const { output } = await openSandbox(t).run(String.raw`printf '\e[31mred\e[0m\n10%%\r99%%\r\n\xff\a汉\n'`);
    assert.equal(output, 'red\n99%\n\uFFFD汉\n');
  });
});

describe('when idle', { skip: needsSandbox().skip || needs('setsid').skip }, () => {
  test('the spare shell ends', async (t) => {
    const { run, home } = openSandbox(t);
    t.mock.timers.enable({ apis: ['setTimeout'] });
    await run('true');
    await allEnd(home);
    t.mock.timers.tick(100);
    await until(() => processesOf(home).some((line) => /^\S*socat /.test(line)));
    t.mock.timers.tick(10_000);
    await allEnd(home);
  });
});
