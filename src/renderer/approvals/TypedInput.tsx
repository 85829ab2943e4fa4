import type { Preview } from '../../contract/approval.ts';
import { revealHidden } from '../ui/format.ts';

export const TypedInput = ({ place, fields }: Extract<Preview, { kind: 'input' }>) => (
  <>
    <p className="small soft">{revealHidden(place)}</p>
    {fields.map(({ label, text }, at) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a card never changes, and two fields may be alike
      <div key={at}>
        <p className="small faint">{revealHidden(label)}</p>
        <pre className="well">{revealHidden(text)}</pre>
      </div>
    ))}
  </>
);
