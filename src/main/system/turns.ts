/** Gives a function that starts each piece of work only when those before it have ended, well or badly. */
export function takingTurns() {
  let last: Promise<unknown> = Promise.resolve();
  return <Value>(work: () => Promise<Value>): Promise<Value> => {
    const result = last.then(work);
    last = Promise.allSettled([result]);
    return result;
  };
}
