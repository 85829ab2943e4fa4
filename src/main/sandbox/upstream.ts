import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { connectViaParentProxy } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { bareHost, portOf } from '../network/hosts.ts';
import { connectingBy } from '../network/lookup.ts';

/** Connects to the addresses that were checked, and looks nothing up again. */
export async function connectDirectly(url: URL, addresses: string[], signal: AbortSignal): Promise<Socket> {
  const options = { host: bareHost(url), port: Number(portOf(url)), signal };
  const socket = connect({ ...options, ...connectingBy(async () => addresses) });
  await once(socket, 'connect');
  return socket;
}

/** The proxy is given the name, never an address: in fake-IP mode only it knows the real one. */
export const connectThrough = (proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> =>
  proxy.protocol.startsWith('socks')
    ? connectBySocks(proxy, url, signal)
    : connectViaParentProxy(proxy, bareHost(url), Number(portOf(url)));

const SOCKS = { version: 5, noPassword: 0, password: 2, connect: 1, ipv4: 1, name: 3 };

/** RFC 1928 and RFC 1929. */
async function connectBySocks(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host: bareHost(proxy), port: Number(proxy.port || 1080), signal });
  const counted = (text: string) => [Buffer.byteLength(text), ...Buffer.from(text)];
  const read = async (length: number): Promise<Buffer> => {
    for (;;) {
      const bytes: Buffer | null = socket.read(length);
      if (bytes?.length === length) return bytes;
      if (bytes || socket.readableEnded) throw new Error('the SOCKS proxy closed the connection');
      await once(socket, 'readable', { signal });
    }
  };
  const exchange = async (bytes: number[]) => {
    socket.write(Buffer.from(bytes));
    return (await read(2))[1];
  };

  let refusal = await exchange([SOCKS.version, 2, SOCKS.noPassword, SOCKS.password]);
  if (refusal === SOCKS.password) {
    refusal = await exchange([1, ...[proxy.username, proxy.password].map(decodeURIComponent).flatMap(counted)]);
  }
  const port = Number(portOf(url));
  refusal ||= await exchange([SOCKS.version, SOCKS.connect, 0, SOCKS.name, ...counted(bareHost(url)), port >> 8, port]);
  if (refusal) throw new Error(`the SOCKS proxy refused, with code ${refusal}`);
  const [, kind] = await read(2);
  const addressLength = kind === SOCKS.name ? (await read(1)).readUInt8() : kind === SOCKS.ipv4 ? 4 : 16;
  await read(addressLength + 2);
  return socket;
}
