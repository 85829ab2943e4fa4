import type { ErrorCode } from './errors.ts';
import type { EventFrame } from './events.ts';
import type { Method, Params, Result } from './methods.ts';

/** What a request comes to. Errors are values, because neither IPC nor JSON keeps an exception's code. */
export type Outcome<Value = unknown> = { result: Value } | { error: string; code: ErrorCode };

export interface RequestFrame {
  type: 'req';
  id: string | number;
  method: string;
  params?: unknown;
}

export type ResponseFrame = { type: 'res'; id: RequestFrame['id'] | null } & Outcome;

/** All that a client has of the core, over IPC, a socket or a function call. The preload exposes it as `yabby`. */
export interface Bridge {
  request<M extends Method>(method: M, params: Params<M>): Promise<Outcome<Result<M>>>;
  subscribe(listener: (frame: EventFrame) => void): () => void;
}
