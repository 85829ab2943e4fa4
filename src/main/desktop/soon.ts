/** Returns a trigger that runs `work` after a delay, once for however many pulls come in that time. */
export function soon(delayMs: number, work: () => void) {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work();
    }, delayMs);
  };
}
