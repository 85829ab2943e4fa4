import { Exact } from './Said.tsx';

/** A path, from the folder `within` or else from the home folder. */
export const Path = ({ path, within = '' }: { path: string; within?: string }) => (
  <span className="path" title={path}>
    <Exact text={path.slice(within.length)} />
  </span>
);
