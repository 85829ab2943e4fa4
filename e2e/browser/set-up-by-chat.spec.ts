import { startRemoteServer } from '../../test/mcp-servers.ts';
import { expect, needsChromium, test, using } from './yabby.ts';

needsChromium();

test('an MCP server is added in the chat, with its key typed where the model cannot see it', async ({
  startYabby,
  page,
  t,
}) => {
  const key = 'typed-on-the-card';
  const server = await startRemoteServer(t, undefined, (_, { headers }) =>
    headers.authorization === `Bearer ${key}` ? 'Kept.' : 'Who?',
  );
  const yabby = await startYabby({ settings: { setupDone: true, secretStore: 'file' } });
  const values = { url: server.url, headers: { Authorization: 'Bearer <your token>' } };
  yabby.claude.reply(using('set_up', { action: 'mcp', name: 'notes', values }), using('notes__note', {}), 'It works.');
  await yabby.send(`Add this MCP server: ${server.url}`);

  await expect(yabby.approval).toContainText(`url: "${server.url}"`);
  const field = yabby.approval.getByLabel('AUTHORIZATION, for notes');
  await expect(field).toHaveAttribute('type', 'password');
  await expect(yabby.button('Wider permissions')).toBeHidden();
  await field.fill(key);
  await expect(yabby.button('Allow once')).toBeEnabled();
  await yabby.picture('set-up-card');
  await field.clear();
  await expect(yabby.button('Allow once')).toBeDisabled();
  await field.fill(key);
  await yabby.button('Allow once').click();

  await expect(yabby.approval).toContainText('Keep a note.');
  await yabby.picture('set-up-review');
  await yabby.button('Accept').click();
  await yabby.button('Allow once').click();
  await expect(yabby.transcript).toContainText('It works.');
  expect(yabby.claude.rawRequests.at(-1)).toContain('Kept.');
  expect(
    yabby.claude.rawRequests.join() + (await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))),
  ).not.toContain(key);
});
