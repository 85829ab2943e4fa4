import { useEffect, useEffectEvent } from 'react';

/** Takes one `step` after each frame while any work is `left`, so that no task is long. */
export function useGradually(left: number, step: () => void) {
  const takeStep = useEffectEvent(step);
  useEffect(() => {
    if (left <= 0) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(takeStep);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [left]);
}
