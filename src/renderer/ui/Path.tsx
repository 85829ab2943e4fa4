import { useStore } from '../state/store.ts';
import { revealHidden } from './format.ts';
import { withTilde } from './paths.ts';

/** A path, from the folder `within` or else from the home folder. */
export function Path({ path, within = '' }: { path: string; within?: string }) {
  const home = useStore((state) => state.status?.homeFolder ?? '');
  return (
    <span className="path" title={path}>
      {revealHidden(within ? path.slice(within.length) : withTilde(path, home))}
    </span>
  );
}
