import { useStore } from '../state/store.ts';
import { revealHidden } from './format.ts';
import { withTildes } from './paths.ts';

/** Text that names files or commands, exactly, but for `~` in place of the home folder. */
export function Exact({ text }: { text: string }) {
  const home = useStore((state) => state.status?.homeFolder);
  return revealHidden(withTildes(text, home));
}

/** A sentence of the core's. It is written for a terminal too, so what to type stands in backticks. */
export const Said = ({ text }: { text: string }) =>
  text.split(/`([^`]+)`/).map((part, place) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one sentence never move
    place % 2 ? <code key={place}>{revealHidden(part)}</code> : <Exact key={place} text={part} />,
  );
