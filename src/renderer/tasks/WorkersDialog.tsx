import { useState } from 'react';
import { request } from '../bridge/bridge.ts';
import { Field, SwitchField, TextField } from '../settings/fields.tsx';
import { useStatus } from '../state/store.ts';
import { useQuery } from '../state/use-query.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { Form, Input, Switch } from '../ui/controls.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { formatDay } from '../ui/format.ts';
import { Notice, Section } from '../ui/layout.tsx';

const TRUST = 'The manager may write to it without asking, whatever it has read';

export function WorkersDialog({ onClose }: { onClose(): void }) {
  const tokens = useQuery('tasks.tokens', {}, 'workerTokens').data ?? [];
  const address = useStatus().gateway?.url;
  const [name, setName] = useState('');
  const [trusted, setTrusted] = useState(false);
  const [made, setMade] = useState<{ name: string; token: string }>();
  async function add() {
    setMade({ name, ...(await request('tasks.addToken', { name, trusted })) });
    setName('');
  }
  return (
    <Dialog title="Workers" onClose={onClose}>
      <div className="task-body">
        <div className="card list">
          <TextField name="parallelTasks" label="Tasks at once" help="How many Yabby's own agents work on." />
          <SwitchField
            name="reviewOutside"
            label="Review every outside result"
            help="Each review calls the manager's model. Off, it sees only those in doubt, and those of its goals."
          />
        </div>
        <Section title="Outside workers">
          <p className="soft">
            A coding agent or a script can claim the tasks that no agent has. Its token reaches those tasks and nothing
            else. {address ? `It connects to ${address}.` : 'It needs the gateway, which is off in Settings.'}
          </p>
          {tokens.length > 0 && (
            <div className="card list">
              {tokens.map(({ name, trusted, createdAt }) => (
                <Field key={name} label={name} help={`Made ${formatDay(createdAt)}${trusted ? `. ${TRUST}.` : ''}`}>
                  <Button onClick={() => request('tasks.revokeToken', { name })}>Revoke</Button>
                </Field>
              ))}
            </div>
          )}
          {tokens.some((token) => token.name === made?.name.trim()) && made && (
            <Notice tone="good" action={<CopyButton text={made.token} label="Copy the token" />}>
              <p>This token is shown only once.</p>
              <code>{made.token}</code>
            </Notice>
          )}
          <Form onSubmit={add}>
            <div className="row">
              <Input
                className="grow"
                label="Worker's name"
                placeholder="Worker's name"
                value={name}
                onChange={(event) => setName(event.target.value)}
                required
              />
              <Button type="submit">Make a token</Button>
            </div>
            <div className="row faint small">
              <Switch label={TRUST} value={trusted} onChange={setTrusted} /> {TRUST}
            </div>
          </Form>
        </Section>
      </div>
    </Dialog>
  );
}
