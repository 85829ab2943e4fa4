import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { request as secureRequest } from 'node:https';
import { type AddressInfo, isIP } from 'node:net';
import { addAbortSignal, type Duplex, pipeline } from 'node:stream';
import {
  proxyAuthHeader,
  relayResponseHead,
  stripHopByHop,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { namesPrivateAddress, reachableAmong } from '../network/addresses.ts';
import { bareHost, isLoopback, portOf, webUrl } from '../network/hosts.ts';
import { answersInTime, keepingLocalhost, type Lookup, systemLookup } from '../network/lookup.ts';
import { usableProxy } from '../network/proxy.ts';
import { hostAndPort } from '../permissions/url-template.ts';
import type { Log } from '../system/log.ts';
import { connectDirectly, connectThrough } from './upstream.ts';

const MAX_CONNECTIONS = 256;
const MAX_REFUSALS = 10;

export interface Outside {
  networkLog: Log;
  isOffline(): boolean;
  proxyFor(url: string): Promise<string | null>;
  lookup?: Lookup;
}

export interface Opening {
  /** `name` opens every port of a host, and `name:port` one. */
  hosts: string[];
  /** Private servers that the owner granted, as `name:port`. */
  privateHosts: string[];
  /** What the network log calls its requests, if they are not a command's. */
  purpose?: string;
  /** For a browser, whose hosts are not known ahead: which others pass. The address rules still hold for them. */
  admits?(url: URL): boolean;
}

export interface Refusal {
  host: string;
  why: 'unlisted' | 'private' | 'offline';
}

class Refused extends Error {}
class WrongPassword extends Error {}

type Route = { proxy: URL } | { proxy: null; addresses: string[] };

/** One command's only way to the network: an HTTP proxy of its own, shut until it is told what to open. */
export class Gate {
  opening: Opening = { hosts: [], privateHosts: [] };
  readonly #refusals = new Map<string, Refusal>();
  readonly #logged = new Set<string>();
  readonly #connected = new Map<Duplex, URL>();
  readonly #server = createServer({ requestTimeout: 0 });
  readonly #closing = new AbortController();
  readonly #outside: Outside;
  #authorization?: string;

  constructor(outside: Outside) {
    this.#outside = outside;
    const { signal } = this.#closing;
    setMaxListeners(0, signal);
    this.#server.maxConnections = MAX_CONNECTIONS;
    this.#server.on('connection', (client) => addAbortSignal(signal, client));
    this.#server.on('connect', (incoming, client, head) => void this.#tunnel(incoming, client, head));
    this.#server.on('request', (incoming, response) => void this.#forward(incoming, response));
  }

  get refusals(): Refusal[] {
    return [...this.#refusals.values()];
  }

  /** The refusals since the last time, for a gate that outlives one call. */
  takeRefusals(): Refusal[] {
    const { refusals } = this;
    this.#refusals.clear();
    return refusals;
  }

  /** Only the sandbox that mounts this socket can reach it. */
  async listenAt(socket: string) {
    rmSync(socket, { force: true });
    await once(this.#server.listen(socket), 'listening');
    return { socket };
  }

  /** Any program on the machine can reach a port, so it takes a password. */
  async listenOnLoopback() {
    this.#authorization = randomUUID();
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return { port: (this.#server.address() as AddressInfo).port, token: this.#authorization };
  }

  /** Opens less from now on, and cuts the connections that no longer fit. */
  narrow(opening: Opening): void {
    this.opening = opening;
    for (const [client, url] of this.#connected) if (!this.#lists(url)) client.destroy();
  }

  close(): void {
    this.#server.close();
    this.#closing.abort();
  }

  async #tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer) {
    client.on('error', () => client.destroy());
    try {
      const url = webUrl(`https://${incoming.url}`);
      if (!url) throw new Refused('That is not a host and port.');
      const server = await this.#connect(url, await this.#route(incoming, url));
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      server.write(head);
      pipeline(client, server, client, () => server.destroy());
    } catch (error) {
      client.end(
        `HTTP/1.1 ${statusOf(error)} Not connected\r\n${challenge(error)}Connection: close\r\n\r\n${explain(error)}`,
      );
    }
  }

  async #forward(incoming: IncomingMessage, response: ServerResponse) {
    const fail = (error: unknown) =>
      response.headersSent
        ? response.destroy()
        : response.writeHead(statusOf(error), error instanceof WrongPassword ? CHALLENGE : []).end(explain(error));
    try {
      const url = webUrl(incoming.url ?? '');
      if (url?.protocol !== 'http:') throw new Refused('HTTPS goes through CONNECT.');
      const onward = await this.#request(url, await this.#route(incoming, url), incoming);
      onward.on('error', fail).on('response', (answer) => {
        if (relayResponseHead(response, answer)) pipeline(answer, response, () => onward.destroy());
      });
      response.on('close', () => onward.destroy());
      incoming.pipe(onward);
    } catch (error) {
      fail(error);
    }
  }

  async #request(url: URL, route: Route, incoming: IncomingMessage) {
    const headers = { ...stripHopByHop(incoming.headers), host: url.host };
    const options = { method: incoming.method, headers, signal: this.#closing.signal };
    // Many proxies tunnel only to port 443, so plain HTTP is passed on as it came.
    if (route.proxy?.protocol.startsWith('http')) {
      const authorization = proxyAuthHeader(route.proxy);
      if (authorization) Object.assign(headers, { 'proxy-authorization': authorization });
      const send = route.proxy.protocol === 'https:' ? secureRequest : request;
      return send(route.proxy.origin, { ...options, path: url.href, agent: false });
    }
    const server = await this.#connect(url, route);
    return request(url, { ...options, createConnection: () => server });
  }

  async #connect(url: URL, route: Route) {
    const { signal } = this.#closing;
    const server = await (route.proxy
      ? connectThrough(route.proxy, url, signal)
      : connectDirectly(url, route.addresses, signal));
    return addAbortSignal(signal, server).on('error', () => server.destroy());
  }

  /** Nothing is looked up for a host that is not listed, since a look-up alone can carry data out. */
  async #route(incoming: IncomingMessage, url: URL): Promise<Route> {
    const { isOffline, proxyFor, lookup = systemLookup } = this.#outside;
    const credentials = Buffer.from(incoming.headers['proxy-authorization']?.slice(6) ?? '', 'base64').toString();
    if (this.#authorization && !credentials.endsWith(`:${this.#authorization}`))
      throw new WrongPassword('Wrong password.');

    const host = hostAndPort(url.href);
    const granted = this.opening.privateHosts.includes(host);
    if (!granted && namesPrivateAddress(url)) this.#refuse(host, 'private');
    if (!this.#lists(url) && !this.opening.admits?.(url)) {
      this.#refuse(['80', '443'].includes(portOf(url)) ? url.hostname : host, 'unlisted');
    }
    if (isOffline() && !isLoopback(url)) this.#refuse(url.hostname, 'offline');

    const { socket } = incoming;
    if (!this.#connected.has(socket)) socket.once('close', () => this.#connected.delete(socket));
    this.#connected.set(socket, url);

    const named = await proxyFor(url.origin);
    const proxy = named ? usableProxy(named) : null;
    // The look-up already tells a name server something.
    this.#record(url, proxy);
    if (proxy && granted) return { proxy };
    const looking = isIP(bareHost(url)) ? Promise.resolve([bareHost(url)]) : keepingLocalhost(lookup)(url.hostname);
    const answers = await (proxy ? answersInTime(looking, this.#closing.signal) : looking);
    const addresses = granted ? answers : reachableAmong(answers);
    if (answers.length > 0 && addresses.length === 0) this.#refuse(host, 'private');
    this.#closing.signal.throwIfAborted();
    return proxy ? { proxy } : { proxy, addresses };
  }

  #lists = (url: URL) => this.opening.hosts.some((each) => each === hostAndPort(url.href) || each === url.hostname);

  #refuse(host: string, why: Refusal['why']): never {
    if (this.#refusals.size < MAX_REFUSALS) this.#refusals.set(host, { host, why });
    throw new Refused(`The sandbox blocked ${host}.`);
  }

  #record(url: URL, proxy: URL | null): void {
    if (this.#logged.has(url.host)) return;
    this.#logged.add(url.host);
    const fields = {
      purpose: this.opening.purpose ?? 'shell',
      host: url.host,
      ...(proxy && { proxy: proxy.host }),
    };
    this.#outside.networkLog.info(`Request to ${url.host}`, fields);
  }
}

/** A browser gives its password only when it is asked for one. */
const CHALLENGE = ['Proxy-Authenticate', 'Basic realm="Yabby"'];
const challenge = (error: unknown) => (error instanceof WrongPassword ? `${CHALLENGE.join(': ')}\r\n` : '');
const statusOf = (error: unknown) => (error instanceof WrongPassword ? 407 : error instanceof Refused ? 403 : 502);
const explain = (error: unknown) => `${(error as Error).message}\n`;
