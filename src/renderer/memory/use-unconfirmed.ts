import { useEffect } from 'react';
import { create } from 'zustand';
import { MEMORY_LIMITS } from '../../contract/limits.ts';
import type { Memory } from '../../contract/memory.ts';
import { request } from '../bridge/bridge.ts';
import { useVersion } from '../state/use-query.ts';
import { attempt } from '../ui/toasts.ts';

const useWaiting = create<{ version?: string; memories: Memory[] }>(() => ({ memories: [] }));

async function load(version: string) {
  if (useWaiting.getState().version === version) return;
  useWaiting.setState({ version });
  const { memories } = await request('memory.list', { kept: false, limit: MEMORY_LIMITS.unconfirmed });
  if (useWaiting.getState().version === version) useWaiting.setState({ memories });
}

/** The memories that wait for the owner's yes. However many places show them, they load once for each change. */
export function useUnconfirmed(): Memory[] {
  const version = useVersion('memory');
  useEffect(() => void attempt(() => load(version)), [version]);
  return useWaiting((state) => state.memories);
}
