import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/until.ts';
import { medianOf } from '../measures.ts';
import { now } from './app.ts';

const PRESSES = 7;
const REST_MS = 400;

/** In the page. Notes the end of the first frame in which the text box has the focus. */
function watchFocus() {
  window.opened = new Promise((resolve) => {
    async function look() {
      do await new Promise(requestAnimationFrame);
      while (!document.activeElement.matches('textarea'));
      setTimeout(() => resolve(Date.now()));
    }
    addEventListener('focus', look, { once: true });
  });
}

/** From a real key press. xdotool is already running and the page notes its own time, so no start or polling counts. */
export async function hotkeyMs(app) {
  await until(() => app.inPrompt(() => !!document.querySelector('textarea')));
  const xdotool = spawn('xdotool', ['-'], { stdio: ['pipe', 'inherit', 'inherit'] });
  const press = () => xdotool.stdin.write('key --delay 0 ctrl+shift+space\n');
  try {
    return await medianOf(PRESSES, async () => {
      await app.inPrompt(watchFocus);
      await sleep(REST_MS);
      const pressed = now();
      press();
      await sleep(REST_MS);
      const taken = (await app.inPrompt(() => window.opened)) - pressed;
      press();
      await until(() => app.inPrompt(() => !document.hasFocus()));
      return taken;
    });
  } finally {
    xdotool.stdin.end();
    await once(xdotool, 'exit');
  }
}
