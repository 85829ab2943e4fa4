/** Returns a trigger that runs `work` after a delay, once for however many pulls come in that time. */
export function soon(delayMs: number, work: () => void) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      work();
    }, delayMs);
  };
}
