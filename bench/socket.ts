import assert from 'node:assert/strict';
import { once } from 'node:events';
import { WebSocket } from 'ws';

/** Makes one call at a time, and answers as soon as the frame arrives, where the tests' socket polls. */
export async function connect(url: string, token: string) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers: { authorization: `Bearer ${token}` } });
  const waiting = [];
  socket.on('message', (bytes) => {
    const frame = JSON.parse(String(bytes));
    if (frame.type === 'res') waiting.shift()(frame);
  });
  await once(socket, 'open');
  return async (method: string, params = {}) => {
    socket.send(JSON.stringify({ type: 'req', id: '1', method, params }));
    const { error, result } = await new Promise((answered) => waiting.push(answered));
    assert.equal(error, undefined, `${method}: ${error}`);
    return result;
  };
}
