import assert from 'node:assert/strict';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { runCommand } from '../../../../test/command.ts';
import { startServer } from '../../../../test/web-servers.ts';
import { startYabby } from '../../../../test/yabby.ts';

test('the built command has all the libraries that reading a page loads on demand', async (t) => {
  const words = '周五去苏州看展览，我们在火车站见面，然后一起去博物馆。'.repeat(5);
  const site = await startServer(t, (_request, response) => response.end(iconv.encode(`<html><h1>${words}`, 'gbk')));
  const { call, core, env } = await startYabby(t);
  await call('grants.add', { rule: { kind: 'host', host: site.host } });
  await core.close();
  const input = JSON.stringify({ url: site.url });
  const { code, stdout, stderr } = await runCommand(['tools', 'run', 'web_fetch'], { env, input });
  assert.deepEqual([code, stdout.trim(), stderr], [0, `# ${words}`, '']);
});
