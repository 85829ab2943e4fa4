import { once } from 'node:events';
import { WebSocket } from 'ws';
import { until } from './until.ts';

/** A script's view of the gateway: plain frames on /ws. `frames` holds every one that has arrived. */
export async function openSocket({ url, token }, headers = { authorization: `Bearer ${token}` }) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers });
  const frames = [];
  socket.on('message', (bytes) => frames.push(JSON.parse(bytes)));
  await once(socket, 'open');
  // A broken connection shows as `closed`.
  socket.on('error', () => {});
  let requests = 0;

  const client = {
    socket,
    frames,
    closed: new Promise((resolve) => socket.on('close', resolve)),
    response: (id) => until(() => frames.find((frame) => frame.type === 'res' && frame.id === id)),
    payloads: (event) => frames.filter((frame) => frame.event === event).map((frame) => frame.payload),
    next: (event, matches = () => true) => until(() => client.payloads(event).find(matches)),
    /** Returns the whole response frame. */
    request(method, params) {
      const id = String(++requests);
      socket.send(JSON.stringify({ type: 'req', id, method, params }));
      return client.response(id);
    },
    async call(method, params) {
      const { error, result } = await client.request(method, params);
      if (error) throw new Error(error);
      return result;
    },
  };
  return client;
}
