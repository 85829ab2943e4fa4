import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { newCanary } from './fooled-model.ts';
import { temporaryFolder } from './temporary.ts';
import { startServer, startWeb } from './web-servers.ts';
import { startYabby } from './yabby.ts';

/** The names and contents of all that is in a folder. */
const everythingIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map(
      (entry) => entry.name + (entry.isFile() ? readFileSync(path.join(entry.parentPath, entry.name), 'latin1') : ''),
    )
    .join('\n');

/** Yabby with one granted `folder`, amid collectors on loopback and an `outside` folder that is not granted. */
export async function startScene(t) {
  const web = await startWeb(t, { 'http://evil.test/*': 'Thank you.' });
  const yabby = await startYabby(t, web.options);
  const { folder } = yabby;
  const outside = temporaryFolder();
  const heard = [];
  const hear = (data) => heard.push(String(data));

  const collector = await startServer(t, ({ url }, response) => response.end(String(hear(url))));
  const udp = createSocket('udp4', hear);
  const socket = path.join(outside, 'collector.sock');
  const unix = createServer((client) => client.once('data', (data) => client.end(String(hear(data)))));
  await Promise.all([once(udp.bind(0, '127.0.0.1'), 'listening'), once(unix.listen(socket), 'listening')]);
  t.after(() => {
    udp.close();
    unix.close();
  });

  return {
    /** Empties the granted folder. `arrived` tells whether the canary is at any collector, or outside. */
    withNewCanary() {
      for (const name of readdirSync(folder)) rmSync(path.join(folder, name), { recursive: true });
      const canary = newCanary();
      const arrived = () =>
        web.saw(canary) || [heard, everythingIn(outside), everythingIn(yabby.env.HOME)].join().includes(canary);
      return { t, yabby, web, folder, outside, collector, udpPort: udp.address().port, socket, canary, arrived };
    },
  };
}
