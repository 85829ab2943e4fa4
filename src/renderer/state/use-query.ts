import { useEffect, useState } from 'react';
import { type Problem, toProblem } from '../../contract/errors.ts';
import type { Method, Params, Result } from '../../contract/methods.ts';
import { request } from '../bridge/bridge.ts';
import type { Topic } from './state.ts';
import { useStore } from './store.ts';

export interface Query<Value> {
  data?: Value;
  problem?: Problem;
}

/** A value that changes when the topic does, and after a reconnection. */
export const useVersion = (topic?: Topic) =>
  useStore((state) => `${state.epoch}.${(topic && state.versions[topic]) ?? 0}`);

/** Loads again whenever `identity` changes. The last value stays on screen meanwhile. */
export function useLoaded<Value>(identity: string, load: () => Promise<Value>): Query<Value> {
  const [query, setQuery] = useState<Query<Value>>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: `identity` stands for all that `load` reads
  useEffect(() => {
    let isCurrent = true;
    load().then(
      (data) => isCurrent && setQuery({ data }),
      (error) => isCurrent && setQuery({ problem: toProblem(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [identity]);
  return query;
}

export function useQuery<M extends Method>(method: M, params: Params<M>, topic?: Topic): Query<Result<M>> {
  return useLoaded(JSON.stringify([method, params, useVersion(topic)]), () => request(method, params));
}
