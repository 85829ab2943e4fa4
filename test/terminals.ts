import { once } from 'node:events';
import { createServer } from 'node:net';
import { processesOf } from './sandbox.ts';
import { startShell } from './shell.ts';

export const BASH = 'PS1="$ " bash --norc';

/** A server for `start`, which answers with the working folder's index.html. */
export const serverOn = (port, host = 'localhost') =>
  `node -e "http.createServer((_, r) => r.end(fs.readFileSync('index.html'))).listen(${port}, '${host}', () => console.log('listening'))"`;

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The whole core. `terminal` has the model use the tool, and `sleepers` lists the `sleep 9…` processes that live. */
export async function startTerminals(t, options) {
  const yabby = await startShell(t, options);
  return Object.assign(yabby, {
    terminal: (action, { answer, sessionKey = 'main', ...input } = {}) =>
      yabby.use('terminal', { action, ...input }, { answer, sessionKey }),
    terminals: () => yabby.call('terminals.list', { sessionKey: 'main' }),
    sleepers: () => processesOf(yabby.env.HOME).filter((line) => line.startsWith('sleep 9')),
  });
}
