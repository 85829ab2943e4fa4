import type { Bridge } from '../../contract/bridge.ts';
import { call } from '../../contract/call.ts';
import type { Method, Params } from '../../contract/methods.ts';
import { takeToken } from './sign-in.ts';
import { type Connection, SocketBridge } from './socket.ts';

const preloaded = (window as { yabby?: Bridge }).yabby;
const bridge = preloaded ?? new SocketBridge();

export const isDesktop = preloaded !== undefined;

export const request = <M extends Method>(method: M, params: Params<M>) => call(bridge, method, params);

export const subscribe: Bridge['subscribe'] = (listener) => bridge.subscribe(listener);

export function connect(onChange: (connection: Connection) => void) {
  if (bridge instanceof SocketBridge) bridge.connect(takeToken(), onChange);
  else onChange('open');
}
