import { YabbyError } from '../../contract/errors.ts';
import type { Method } from '../../contract/methods.ts';
import type { FileBroker } from '../files/broker.ts';
import type { Handlers } from './core.ts';

const nothing = () => {
  throw new YabbyError('not_found', 'No changes are recorded.');
};

export function changeHandlers(_parts: {
  broker: FileBroker;
  tell(conversationId: number, text: string): void;
}): Handlers<Extract<Method, `changes.${string}`>> {
  return {
    'changes.list': () => [],
    'changes.get': nothing,
    'changes.content': nothing,
    'changes.undo': nothing,
    'changes.redo': nothing,
    'changes.storage': nothing,
  };
}
