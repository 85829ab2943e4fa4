import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { inRoot, prepare } from '../scripts/prepare.js';
import { cleanEnvironment } from './environment.ts';
import { until } from './until.ts';

prepare();

export const YABBY = inRoot('bin', 'yabby.js');

/**
 * Starts the built `yabby`. `stdout` and `stderr` grow as it prints, and `ended` gives them with `code` and `signal`.
 * `input` is its standard input.
 */
export function startCommand(
  args,
  { env = cleanEnvironment(), input = '', cwd = env.HOME, node = process.execPath } = {},
) {
  const child = spawn(node, [YABBY, ...args], { env, cwd });
  const command = { child, stdout: '', stderr: '', running: true };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      command[name] += text;
    });
  }
  // A command that fails early never reads its input.
  child.stdin.on('error', () => {}).end(input);
  command.ended = once(child, 'close').then(([code, signal]) => {
    command.running = false;
    return { code, signal, stdout: command.stdout, stderr: command.stderr };
  });
  command.stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return command.ended;
  };
  return command;
}

/** Runs the built `yabby` to its end. */
export const runCommand = (args, options) => startCommand(args, options).ended;

/** Waits for a command to print its sign-in link, and adds `link`, `url` and `token` to it. */
export async function whenServing(command) {
  const [link, url, token] = await until(() => {
    if (!command.running) throw new Error(`yabby ended before it served: ${command.stderr}`);
    return /(http:\S+)\/#token=(\S+)(?=\n)/.exec(command.stdout);
  }, 60_000);
  return Object.assign(command, { link, url, token: decodeURIComponent(token) });
}

/** Starts `yabby serve` on a free port, unless `args` name one. Call `stop()`, or `stop('SIGKILL')`, when done. */
export const startServer = ({ args = [], ...options } = {}) =>
  whenServing(startCommand(['serve', '--port', '0', ...args], options));
