import type { movingInMethods } from '../../contract/moving-in.ts';
import { requireAbsolute } from '../memory/files/layout.ts';
import { takingTurns } from '../system/turns.ts';
import type { Handlers } from './core.ts';
import type { Services } from './services.ts';

export function movingInHandlers(services: Services): Handlers<keyof typeof movingInMethods> {
  const inTurn = takingTurns();
  return {
    'import.find': async () => (await import('../moving-in/find.ts')).findOldHomes(services.env),
    async 'import.run'({ path, ...choices }) {
      requireAbsolute(path);
      const [{ oldHomeAt }, { moveIn }] = await Promise.all([
        import('../moving-in/find.ts'),
        import('../moving-in/mover.ts'),
      ]);
      return inTurn(() => moveIn(services, oldHomeAt(path), choices));
    },
  };
}
