import { useState } from 'react';
import { plural } from '../../contract/plural.ts';
import {
  aroundConflicts,
  type Conflict,
  type Resolution,
  SKILL_ACTIONS,
  SKILL_OUTCOMES,
  SKILL_TERMS,
  type SkillChange,
  type SkillReview,
} from '../../contract/skills.ts';
import { request } from '../bridge/bridge.ts';
import { Diff } from '../changes/Diff.tsx';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Segments } from '../ui/controls.tsx';
import { Dialog, DialogButtons } from '../ui/Dialog.tsx';
import { revealHidden } from '../ui/format.ts';
import { Notice } from '../ui/layout.tsx';
import { toast } from '../ui/toasts.ts';
import { Files, Needs } from './Contents.tsx';

type Resolutions = Record<string, Resolution>;

export function ReviewDialog({ review: { id, changes, skipped }, onClose }: { review: SkillReview; onClose(): void }) {
  const sandbox = useQuery('sandbox.get', {}, 'sandbox').data;
  const [shown, setShown] = useState(changes[0]);
  const [unticked, setUnticked] = useState<string[]>([]);
  const [resolutions, setResolutions] = useState<Resolutions>({});
  const chosen = changes.filter(({ name, action }) => action !== 'same' && !unticked.includes(name));
  const open = chosen.flatMap(({ conflicts }) => conflicts).filter(({ key }) => !resolutions[key]).length;
  const action = chosen.find((each) => each.action === 'add')?.action ?? chosen[0]?.action ?? 'add';
  const what = chosen.length === 1 ? chosen[0]?.name : plural(chosen.length, 'skill');
  const isSingle = changes.length === 1;

  async function apply() {
    const { backup } = await request('skills.apply', {
      review: id,
      names: chosen.map(({ name }) => name),
      resolutions,
    });
    toast(`${SKILL_OUTCOMES[action]} ${what}.${backup ? ' What was there before is among the backups.' : ''}`);
    onClose();
  }
  const cancel = () => request('skills.discard', { review: id }).finally(onClose);
  const tick = (name: string) =>
    setUnticked(unticked.includes(name) ? unticked.filter((each) => each !== name) : [...unticked, name]);
  if (!shown) return null;
  const title = isSingle
    ? `${SKILL_ACTIONS[shown.action]}: ${shown.name} ${shown.version ?? ''}`
    : `Review ${plural(changes.length, 'skill')}`;

  return (
    <Dialog title={revealHidden(title)} wide={action !== 'remove' || shown.steps.length > 0} onClose={cancel}>
      <div className="skill-panes">
        {!isSingle && (
          <nav className="card skill-choices" aria-label="Skills in it">
            {changes.map((change) => (
              <div key={change.name} className="table-row" aria-current={change === shown}>
                <input
                  type="checkbox"
                  aria-label={`Include ${change.name}`}
                  disabled={change.action === 'same'}
                  checked={chosen.includes(change)}
                  onChange={() => tick(change.name)}
                />
                <button type="button" className="grow clip" onClick={() => setShown(change)}>
                  {change.name}
                </button>
                <Flag change={change} />
              </div>
            ))}
          </nav>
        )}
        <div className="stack grow skill-review">
          <Change
            key={shown.name}
            review={id}
            change={shown}
            resolutions={resolutions}
            onResolve={(more) => setResolutions({ ...resolutions, ...more })}
          />
        </div>
      </div>
      {skipped.length > 0 && (
        <details className="small skill-skipped">
          <summary className="warning">{skipped.length} skipped</summary>
          {skipped.map(({ path, reason }) => (
            <p key={path}>{revealHidden(`${path}: ${reason}`)}</p>
          ))}
        </details>
      )}
      <p className="soft small">
        {action === 'remove'
          ? 'Its folder, with any edits of yours, is kept among the backups.'
          : sandbox && SKILL_TERMS[sandbox.state === 'working' ? 'confined' : 'unconfined']}
      </p>
      <DialogButtons onCancel={cancel}>
        <Button
          kind={action === 'remove' ? 'destructive' : 'primary'}
          disabled={chosen.length === 0 || open > 0}
          onClick={apply}
        >
          {open > 0 ? `${plural(open, 'conflict')} to resolve` : `${SKILL_ACTIONS[action]} ${what}`}
        </Button>
      </DialogButtons>
    </Dialog>
  );
}

function Flag({ change: { action, conflicts, steps, files } }: { change: SkillChange }) {
  if (action === 'same') return <span className="faint small">{SKILL_ACTIONS.same}</span>;
  const flag =
    conflicts.length > 0
      ? 'Conflict'
      : steps.length > 0
        ? 'Package'
        : action === 'update'
          ? 'Update'
          : files.some(({ script }) => script) && 'Scripts';
  return flag && <span className="badge warning">{flag}</span>;
}

interface ChangeProps {
  review: string;
  change: SkillChange;
  resolutions: Resolutions;
  onResolve(resolutions: Resolutions): void;
}

const Change = ({ review, change, resolutions, onResolve }: ChangeProps) => (
  <>
    {change.description && <p>{revealHidden(change.description)}</p>}
    <Needs needs={change.needs} />
    {change.notes.length > 0 && (
      <Notice tone="info">
        {change.notes.map((note) => (
          <p key={note}>{revealHidden(note)}</p>
        ))}
      </Notice>
    )}
    {change.conflicts.map((conflict) => (
      <Disagreement
        key={conflict.key}
        {...{ conflict }}
        value={resolutions[conflict.key]}
        onChange={(value) => onResolve({ [conflict.key]: value })}
      />
    ))}
    {change.steps.map(({ title, facts, text, patch }) => (
      <section key={title} className="stack skill-step" aria-label={title}>
        <h3>{revealHidden(title)}</h3>
        {facts.length > 0 && (
          <ul className="soft small">
            {facts.map((fact) => (
              <li key={fact}>{revealHidden(fact)}</li>
            ))}
          </ul>
        )}
        {text && <pre className="well">{revealHidden(text)}</pre>}
        {patch && (
          <div className="card preview">
            <Diff patch={patch} />
          </div>
        )}
      </section>
    ))}
    <Files name={change.name} files={change.files} review={review} />
  </>
);

function Disagreement({
  conflict: { title, marked },
  value,
  onChange,
}: {
  conflict: Conflict;
  value?: Resolution;
  onChange(value: Resolution): void;
}) {
  const sides = { mine: 'Keep mine', theirs: "Take the skill's", ...(marked !== null && { edit: 'Edit' }) };
  return (
    <section className="stack skill-step" aria-label={`Conflict in ${title}`}>
      <div className="row">
        <h3 className="grow warning">Your edits conflict with the skill's, in {revealHidden(title)}</h3>
        <Segments<string>
          label="Which to keep"
          options={sides}
          value={typeof value === 'object' ? 'edit' : (value ?? '')}
          onChange={(side) => onChange(side === 'mine' || side === 'theirs' ? side : { text: marked ?? '' })}
        />
      </div>
      {typeof value === 'object' ? (
        <textarea
          className="input"
          aria-label="Merged text"
          rows={10}
          value={value.text}
          onChange={(event) => onChange({ text: event.target.value })}
        />
      ) : (
        marked !== null && <pre className="well">{revealHidden(aroundConflicts(marked))}</pre>
      )}
    </section>
  );
}
