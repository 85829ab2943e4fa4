import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import type { Reference } from '../../contract/agents.ts';
import { providerOf } from '../../contract/providers.ts';
import { request } from '../bridge/bridge.ts';
import { ModelPicker } from '../models/ModelPicker.tsx';
import { useStore } from '../state/store.ts';
import { useLoaded } from '../state/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Form } from '../ui/controls.tsx';
import { Dialog, DialogButtons } from '../ui/Dialog.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import './agents.css';

interface Props {
  reference: Reference;
  /** What it is called, where that is not its name. */
  title?: string;
  verb?: string;
  /** What is lost. With this, the user is asked even if nothing uses it. */
  warning?: string;
  remove(): Promise<unknown>;
}

/** Removes something. If it is in use, a dialog first says by what, and offers a replacement. */
export function RemoveButton(props: Props) {
  const { reference, verb = 'Remove', warning, remove } = props;
  const [uses, setUses] = useState<string[]>();
  async function begin() {
    const found = await request('references.list', reference);
    if (found.length > 0 || warning) setUses(found);
    else await remove();
  }
  return (
    <>
      <Button kind="quiet" onClick={begin}>
        {verb}
      </Button>
      {uses && <RemoveDialog {...props} uses={uses} onClose={() => setUses(undefined)} />}
    </>
  );
}

function RemoveDialog({ uses, onClose, ...props }: Props & { uses: string[]; onClose(): void }) {
  const { reference, title = reference.name, verb = 'Remove', warning, remove } = props;
  const [replacement, setReplacement] = useState<string | null>(null);
  const needsOne = uses.length > 0 && reference.kind === 'agent';
  async function submit() {
    if (uses.length > 0) await request('references.replace', { ...reference, replacement });
    await remove();
    onClose();
  }
  return (
    <Dialog title={`${verb} ${title}?`} onClose={onClose}>
      <Form onSubmit={submit}>
        {warning && <p>{warning}</p>}
        {uses.length > 0 && (
          <>
            <p>It is used by:</p>
            <ul className="uses" aria-label="Used by">
              {[...new Set(uses)].map((use) => (
                <li key={use}>{use}</li>
              ))}
            </ul>
            <div className="row">
              <span className="grow">{needsOne ? 'Hand these over to' : 'In its place, use'}</span>
              <Replacement reference={reference} value={replacement} onChange={setReplacement} />
            </div>
          </>
        )}
        <DialogButtons onCancel={onClose}>
          <Button kind="destructive" type="submit" disabled={needsOne && !replacement}>
            {replacement ? `Replace and ${verb.toLowerCase()}` : verb}
          </Button>
        </DialogButtons>
      </Form>
    </Dialog>
  );
}

interface ReplacementProps {
  reference: Reference;
  value: string | null;
  onChange(value: string | null): void;
}

function Replacement({ reference: { kind, name }, value, onChange }: ReplacementProps) {
  const models = useStore((state) => state.models?.models);
  const { data: choices = [] } = useLoaded(kind, async () => {
    if (kind === 'agent') return request('agents.list', {});
    const names = kind === 'tool' || kind === 'skill' ? await request('references.names', { kind }) : [];
    return names.map((each) => ({ id: each, name: each }));
  });
  if (kind === 'model' || kind === 'provider') {
    const going = models?.map(({ id }) => id).filter((id) => (kind === 'model' ? id : providerOf(id)) === name);
    return (
      <ModelPicker kind="plain" value={value} placeholder="The default model" except={going} onChange={onChange} />
    );
  }
  const offered = [...(kind === 'agent' ? [] : [{ id: null, name: 'Nothing' }]), ...choices];
  const trigger = (
    <Button>
      {offered.find(({ id }) => id === value)?.name ?? 'Choose an agent'} <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {offered
        .filter(({ id }) => id !== name)
        .map((each) => (
          <MenuItem key={each.id ?? ''} checked={each.id === value} onSelect={() => onChange(each.id)}>
            {each.name}
          </MenuItem>
        ))}
    </Menu>
  );
}
