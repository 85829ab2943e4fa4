import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, toProblem } from '../../contract/errors.ts';
import type { LogLevel, LogLine } from '../../contract/status.ts';
import { request, subscribe } from '../bridge/bridge.ts';
import { useVersion } from '../state/use-query.ts';

const PAGE = 200;
/** The core sends lines for a minute after each request. */
const RENEW_MS = 45_000;
const GATHER_MS = 250;

export interface Filter {
  level: LogLevel;
  area?: string;
  query?: string;
}

interface Loaded {
  lines?: LogLine[];
  next?: string | null;
  problem?: Problem;
}

/**
 * Newest first. Each new line has the first page loaded again, so that only the core ever filters. That waits while
 * `isHeld`, since it would move what the user is reading.
 */
export function useLogs({ level, area, query }: Filter, isHeld: boolean) {
  const [loaded, setLoaded] = useState<Loaded>({});
  const version = useVersion();
  const holds = useEffectEvent(() => isHeld && loaded.lines?.length !== 0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new connection has to be followed anew
  useEffect(() => {
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function load() {
      const page = await request('logs.list', { level, area, query, limit: PAGE, follow: true }).catch((error) => ({
        problem: toProblem(error),
      }));
      if (isCurrent) setLoaded(page);
    }
    function loadSoon() {
      timer ??= setTimeout(() => {
        timer = undefined;
        if (holds()) loadSoon();
        else void load();
      }, GATHER_MS);
    }
    void load();
    const renewing = setInterval(loadSoon, RENEW_MS);
    const unsubscribe = subscribe(({ event }) => event === 'log' && loadSoon());
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      clearInterval(renewing);
      unsubscribe();
    };
  }, [level, area, query, version]);

  async function loadOlder() {
    const { next: cursor } = loaded;
    if (!cursor) return;
    setLoaded({ ...loaded, next: null });
    const page = await request('logs.list', { level, area, query, cursor, limit: PAGE });
    setLoaded((now) =>
      now.lines === loaded.lines ? { lines: [...(now.lines ?? []), ...page.lines], next: page.next } : now,
    );
  }

  return { ...loaded, loadOlder };
}
