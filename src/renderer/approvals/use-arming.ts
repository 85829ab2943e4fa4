import { useEffect, useRef, useState } from 'react';

/** The card appears under a pointer that was aiming at something else. */
const ARMED_AFTER_MS = 500;

export function useArming() {
  const [isArmed, setArmed] = useState(false);
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    // The card takes the focus, never a button: the user may be in the middle of typing.
    if (document.activeElement === document.body) card.current?.focus();
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  return { card, isArmed };
}
