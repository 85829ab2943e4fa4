import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ELECTRON, ROOT } from '../../e2e/desktop/environment.ts';

export const APPS = { yabby: ROOT, empty: path.join(import.meta.dirname, 'empty', 'main.cjs') };

/** Comparable between processes. */
export const now = () => performance.timeOrigin + performance.now();

/** Starts an app, waits until its composer has taken a key, hands it to `use`, and quits it. */
export async function withApp(entry, env, use, args = []) {
  const start = now();
  const child = spawn(ELECTRON, ['-r', path.join(import.meta.dirname, 'probe.cjs'), entry, ...args], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = once(child, 'exit');
  async function answer() {
    const [{ result, error }] = await once(child, 'message', { signal: AbortSignal.timeout(120_000) });
    assert.ifError(error);
    return result;
  }
  /** `work` is sent as text, so it sees nothing around it. */
  function inMain(work, ...values) {
    child.send({ source: String(work), values });
    return answer();
  }
  const inWindow = (isQuick, work, values) =>
    inMain(
      ({ webContents }, quick, script) =>
        webContents
          .getAllWebContents()
          .find((page) => page.getURL().endsWith('#/quick') === quick)
          ?.executeJavaScript(script),
      isQuick,
      `(${work})(...${JSON.stringify(values)})`,
    );
  try {
    return await use({
      launchMs: (await answer()) - start,
      pid: child.pid,
      inMain,
      inPage: (work, ...values) => inWindow(false, work, values),
      inPrompt: (work, ...values) => inWindow(true, work, values),
    });
  } finally {
    child.kill();
    await exited;
  }
}
