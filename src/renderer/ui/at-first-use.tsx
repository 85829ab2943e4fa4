import { type ComponentType, useEffect, useState } from 'react';
import { isDesktop } from '../bridge/bridge.ts';

/** A component whose code loads when it is first drawn. React's `lazy` would hold it back for 300 ms. */
export function atFirstUse<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Loaded: ComponentType<Props> | undefined;
  const preload = async () => {
    Loaded ??= await load();
  };
  /** A part that fails to load says so when it is drawn. */
  const loadAhead = () => Promise.allSettled([preload()]);
  // A browser may lose its server.
  if (!isDesktop) setTimeout(loadAhead);

  // biome-ignore lint/correctness/noComponentHookFactories: called once for each part, at the top of a module
  function Part(props: Props) {
    const [{ failure }, settle] = useState<{ failure?: unknown }>({});
    const [isMissing] = useState(!Loaded);
    useEffect(() => {
      if (!isMissing) return;
      preload().then(
        () => settle({}),
        (error) => settle({ failure: error }),
      );
    }, [isMissing]);
    if (failure) throw failure;
    return Loaded && <Loaded {...props} />;
  }
  return Object.assign(Part, { loadAhead });
}
