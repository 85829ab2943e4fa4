import { readFileSync, writeFileSync } from 'node:fs';
import { acceptTools, addServer, FILESYSTEM } from '../../test/mcp-servers.ts';
import { startGuardedServer } from '../../test/oauth-server.ts';
import { button, calls, expect, lastResult, send, test } from './app.ts';

const cleanUps = [];
test.afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

// Electron has its own Node, and only here is there a keychain.
test('the app signs in to one MCP server, and undoes what another wrote', async ({ computer }) => {
  const guarded = await startGuardedServer({ after: (cleanUp) => cleanUps.push(cleanUp) });
  const file = computer.path('a.txt');
  writeFileSync(file, 'mine');
  const app = await computer.open();
  await addServer(app, 'files', {
    command: process.execPath,
    args: [FILESYSTEM, computer.path()],
    env: { KEY: 'a-key-for-tests' },
  });
  await app.call('mcp.add', { text: JSON.stringify({ notes: { url: guarded.url } }) });
  await app.call('mcp.start', { name: 'notes' });
  await fetch((await app.call('mcp.signIn', { name: 'notes' })).url);
  await acceptTools(app, 'notes');
  await app.call('grants.add', { rule: { kind: 'mcp', server: 'notes', tool: 'note', afterUntrusted: true } });
  guarded.expire();

  computer.claude.reply(
    calls('files__write_file', { path: file, content: 'theirs' }),
    calls('notes__note', {}),
    'Both done.',
  );
  await send(app.page, 'Write and note it.');
  await button(app.page, 'Allow once').click();
  await expect(app.page.getByText('Both done.')).toBeVisible();
  expect(lastResult(computer.claude)).toContain('Noted, for Bearer [redacted by Yabby].');
  expect((await app.call('mcp.list', {}))[0].keys[0].source).toBe('keychain');
  expect(readFileSync(file, 'utf8')).toBe('theirs');
  await button(app.page, 'Undo').click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('mine');
});
