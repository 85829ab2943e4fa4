import { useCallback, useLayoutEffect, useRef, useState } from 'react';

const NEAR_PIXELS = 24;

/** Keeps a growing page at its end while the user is there, and returns there whenever `returnOn` changes. */
export function useFollowBottom(returnOn: unknown) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [isAway, setAway] = useState(false);

  const toBottom = useCallback(() => {
    follows.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const view = scroller.current as HTMLDivElement;
    const isNearEnd = () => view.scrollHeight - view.scrollTop - view.clientHeight < NEAR_PIXELS;
    let lastTop = view.scrollTop;
    // Only going up leaves the end: the page may have grown again since the scroll that is being reported.
    view.onscroll = () => {
      if (isNearEnd()) follows.current = true;
      else if (view.scrollTop < lastTop) follows.current = false;
      lastTop = view.scrollTop;
      setAway(!follows.current);
    };
    const observer = new ResizeObserver(() => {
      if (follows.current) toBottom();
      lastTop = view.scrollTop;
    });
    observer.observe(view);
    observer.observe(content.current as HTMLDivElement);
    // A wheel turn can be overruled by the next frame's growth before its scroll is reported.
    const onWheel = ({ deltaY, target }: WheelEvent) => {
      if (deltaY < 0 && view.scrollTop > 0 && !(target as Element).closest('.output')) follows.current = false;
    };
    view.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      observer.disconnect();
      view.removeEventListener('wheel', onWheel);
    };
  }, [toBottom]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `returnOn` is the trigger
  useLayoutEffect(toBottom, [returnOn]);

  /** Leaves what is on screen in place while `change` adds to the top. */
  function keepingPlace(change: () => void) {
    const view = scroller.current;
    if (!view) return;
    const fromEnd = view.scrollHeight - view.scrollTop;
    change();
    view.scrollTop = view.scrollHeight - fromEnd;
  }

  return { scroller, content, isAway, toBottom, keepingPlace };
}
