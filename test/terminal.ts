import { spawn } from '@lydell/node-pty';
import { YABBY } from './command.ts';
import { until } from './until.ts';

/** Starts the built `yabby` on a real terminal. `screen` is all that it has shown, and `ended` gives its exit code. */
export function startOnTerminal(t, args, { env, folder }) {
  const pty = spawn(process.execPath, [YABBY, ...args], { env, cwd: folder, cols: 200, rows: 50 });
  let running = true;
  let seen = 0;
  const terminal = {
    screen: '',
    type: (keys) => pty.write(keys),
    ended: new Promise((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode))).finally(() => {
      running = false;
    }),
    /** Waits for the next time that this text is shown. */
    async shows(text) {
      await until(() => terminal.screen.includes(text, seen)).catch(() => {
        throw new Error(`"${text}" never came. The terminal shows:\n${terminal.screen}`);
      });
      seen = terminal.screen.indexOf(text, seen) + text.length;
    },
  };
  pty.onData((text) => {
    terminal.screen += text;
  });
  t.after(() => running && pty.kill('SIGKILL'));
  return terminal;
}
