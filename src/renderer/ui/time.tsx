import { useEffect, useState } from 'react';
import { formatAge, formatDuration, formatMoment } from './format.ts';

export function useNow(everyMs: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

/** Follows `value` once it has stopped changing, so that typing does not search for every letter. */
export function useSettled<Value>(value: Value, ms = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

function Ticking({ since }: { since: number }) {
  const elapsed = useNow(1000) - since;
  return elapsed < 1000 ? null : formatDuration(elapsed);
}

export function Duration({ startedAt, endedAt }: { startedAt: number | null; endedAt: number | null }) {
  return (
    <span className="duration figure">
      {startedAt !== null && (endedAt === null ? <Ticking since={startedAt} /> : formatDuration(endedAt - startedAt))}
    </span>
  );
}

export const Age = ({ at }: { at: number }) => (
  <time className="age figure" title={formatMoment(at)}>
    {formatAge(at, useNow(30_000))}
  </time>
);
