import { type ComponentType, useEffect, useState } from 'react';
import { isDesktop } from '../bridge/bridge.ts';

/** A browser may lose its server, so it fetches every part once the first screen is up. */
const FETCH_AHEAD_MS = 1000;

/** A component whose code loads when it is first drawn. React's `lazy` would hold it back for 300 ms. */
export function atFirstUse<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Loaded: ComponentType<Props> | undefined;
  const preload = async () => {
    Loaded ??= await load();
  };
  if (!isDesktop) setTimeout(preload, FETCH_AHEAD_MS);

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
  return Object.assign(Part, { preload });
}
