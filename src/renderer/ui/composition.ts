/** Safari, and Korean input elsewhere, end the composition first and send its key after. */
const AFTERMATH_MS = 100;
const HANDLED_BY_INPUT_METHOD = 229;

/** Enter and Escape that belong to an input method reach no handler and submit no form, in any input. */
export function guardComposition() {
  let endedAt = Number.NEGATIVE_INFINITY;
  const noteEnd = (event: Event) => {
    endedAt = event.timeStamp;
  };
  const guard = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    const isComposing = event.isComposing || event.keyCode === HANDLED_BY_INPUT_METHOD;
    if (!isComposing && event.timeStamp - endedAt > AFTERMATH_MS) return;
    event.stopImmediatePropagation();
    if (event.key === 'Enter') event.preventDefault();
  };
  addEventListener('compositionend', noteEnd, true);
  addEventListener('keydown', guard, true);
}
