import { Plus } from 'lucide-react';
import { useState } from 'react';
import { toProblem } from '../../contract/errors.ts';
import { type MailAccount, writeServer } from '../../contract/mail.ts';
import { request } from '../bridge/bridge.ts';
import { Field, Group } from '../settings/fields.tsx';
import { useSettings } from '../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Form, Input } from '../ui/controls.tsx';
import { toast } from '../ui/toasts.ts';
import { AccountDialog } from './AccountDialog.tsx';

export function MailSettings() {
  const { mail } = useSettings();
  const [isEditing, setEditing] = useState(false);
  return (
    <>
      <Group title="Account">
        {mail ? (
          <Account key={JSON.stringify(mail)} account={mail} onEdit={() => setEditing(true)} />
        ) : (
          <Field
            label="No account yet"
            help="With one, Yabby can search and read your mail, and send what you approve."
          >
            <Button icon={Plus} onClick={() => setEditing(true)}>
              Add an account
            </Button>
          </Field>
        )}
      </Group>
      {mail && (
        <Group title="Sending">
          <Recipient />
        </Group>
      )}
      {isEditing && <AccountDialog account={mail} onClose={() => setEditing(false)} />}
    </>
  );
}

function Account({ account: { address, name, smtp, imap }, onEdit }: { account: MailAccount; onEdit(): void }) {
  const [tested, setTested] = useState<{ problem?: string }>();
  const test = () =>
    request('mail.test', {}).then(
      () => setTested({}),
      (error) => setTested({ problem: toProblem(error).message }),
    );
  const help = `Sends through ${writeServer(smtp)}${imap ? `, and reads from ${writeServer(imap)}` : ', and reads nothing'}.`;
  return (
    <Field label={name ? `${name} <${address}>` : address} help={help} error={tested?.problem}>
      {tested && !tested.problem && (
        <span className="badge good" role="status">
          Signed in
        </span>
      )}
      <Button kind="quiet" onClick={test}>
        Test
      </Button>
      <Button kind="quiet" onClick={onEdit}>
        Edit
      </Button>
      <Button kind="quiet" onClick={() => request('mail.remove', {})}>
        Remove
      </Button>
    </Field>
  );
}

function Recipient() {
  async function allow(field: (name: string) => string) {
    const rule = {
      kind: 'send',
      via: 'mail',
      to: field('to'),
      afterUntrusted: field('afterUntrusted') !== '',
    } as const;
    toast(`Added to Permissions: ${(await request('grants.add', { rule })).label}`);
  }
  return (
    <Field label="Send to someone without asking" help="Every other mail is shown to you first.">
      <Form onSubmit={allow}>
        <div className="row end">
          <Input className="grow" name="to" label="Recipient" placeholder="name@example.com" required />
          <Button type="submit">Allow</Button>
        </div>
        <label className="row small soft">
          <input type="checkbox" name="afterUntrusted" />
          Even after reading files, mail or pages
        </label>
      </Form>
    </Field>
  );
}
