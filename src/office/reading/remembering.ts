const MOST_KEPT = 10_000;

/** Tables repeat their dates and names, so the latest answers are kept. */
export function remembering<Key, Answer>(answer: (key: Key) => Answer): (key: Key) => Answer {
  const kept = new Map<Key, Answer>();
  return (key) => {
    const known = kept.get(key);
    if (known !== undefined) return known;
    if (kept.size >= MOST_KEPT) kept.clear();
    const fresh = answer(key);
    kept.set(key, fresh);
    return fresh;
  };
}
