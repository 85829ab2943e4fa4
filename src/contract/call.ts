import type { Bridge } from './bridge.ts';
import { YabbyError } from './errors.ts';
import type { Method, Params, Result } from './methods.ts';

/** Makes a request, and throws its error. */
export async function call<M extends Method>(bridge: Bridge, method: M, params: Params<M>): Promise<Result<M>> {
  const outcome = await bridge.request(method, params);
  if ('error' in outcome) throw new YabbyError(outcome.code, outcome.error);
  return outcome.result;
}
