import { toProblem } from '../../contract/errors.ts';
import type { Core } from '../api/core.ts';
import type { Environment } from '../system/paths.ts';

/** Returns a function that moves the gateway to a port, or with null switches it off. Changes take turns. */
export function gatewayFor(core: Core, env: Environment) {
  let running: { port: number; close(): Promise<void> } | null = null;
  let turn = Promise.resolve();

  async function moveTo(port: number | null) {
    if (port === running?.port) return;
    await running?.close();
    running = null;
    if (port === null) return core.reportHost({ gateway: null });
    const { startGateway } = await import('../gateway/gateway.ts');
    const gateway = await startGateway(core, { port, env });
    running = { port, close: gateway.close };
  }

  return (port: number | null) => {
    turn = turn
      .then(() => moveTo(port))
      .catch((error) => core.reportHost({ gateway: { url: null, problem: toProblem(error).message } }));
    return turn;
  };
}
