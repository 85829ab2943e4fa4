import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const ENOUGH_YOUNG_BYTES = 4 * 2 ** 20;
const FRUGAL = '--semi-space-growth-factor=1 --heap-growing-percent=50';
const USUAL = '--semi-space-growth-factor=2 --heap-growing-percent=0';

/**
 * On a machine with much memory, a busy V8 takes 128 MiB for new objects and lets old garbage reach four times what is
 * alive, and an idle one keeps all that. Maximum sizes can only be given on Node's command line, but growth can be
 * slowed at any time. That waits until Yabby is busy, because a changed flag makes Node's compiled code useless.
 */
export function keepHeapSmall(): void {
  let flags = USUAL;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
    const wanted = young && young.space_used_size + young.space_available_size > ENOUGH_YOUNG_BYTES ? FRUGAL : USUAL;
    if (wanted !== flags) setFlagsFromString(wanted);
    flags = wanted;
  }).observe({ type: 'gc' });
}
