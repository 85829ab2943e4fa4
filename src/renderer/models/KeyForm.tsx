import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import type { SecretName } from '../../contract/settings.ts';
import type { SecretSource, SecretsState } from '../../contract/status.ts';
import { request } from '../bridge/bridge.ts';
import { useSettings } from '../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Form, Input } from '../ui/controls.tsx';

export const SOURCES = {
  environment: 'The key comes from the environment. Change it there.',
  systemd: 'The key comes from a systemd credential. Change it there.',
  keychain: 'The key is in the system keychain.',
  file: 'The key is in a private file, not encrypted.',
};

export function KeyForm({ name, label, secrets }: { name: SecretName; label: string; secrets: SecretsState }) {
  return (
    <StoredKey
      {...{ label, secrets }}
      source={secrets.sources[name]}
      variable={`${name.toUpperCase()}_API_KEY`}
      action={name === 'anthropic' ? 'Test and save' : 'Save'}
      store={(value) =>
        value === null ? request('secrets.delete', { name }) : request('secrets.set', { name, value })
      }
    />
  );
}

interface StoredKeyProps {
  label: string;
  /** Says which key it is once it is stored, where there may be several. */
  named?: boolean;
  action?: string;
  source: SecretSource | null;
  variable: string;
  secrets: SecretsState;
  /** Null removes it. */
  store(value: string | null): Promise<unknown>;
}

export function StoredKey({ label, named, action = 'Save', source, variable, secrets, store }: StoredKeyProps) {
  const [isReplacing, setReplacing] = useState(false);

  if (source && !isReplacing) {
    return (
      <div className="row soft">
        <KeyRound />
        <span className="grow">
          {named && `${label}: `}
          {SOURCES[source]}
        </span>
        {(source === 'keychain' || source === 'file') && (
          <>
            <Button kind="quiet" onClick={() => setReplacing(true)}>
              Replace
            </Button>
            <Button kind="quiet" onClick={() => store(null)}>
              Remove
            </Button>
          </>
        )}
      </div>
    );
  }

  async function save(field: (name: string) => string) {
    if (field('inFile')) await request('settings.update', { secretStore: 'file' });
    await store(field('key'));
    setReplacing(false);
  }

  return (
    <Form onSubmit={save}>
      <div className="row">
        <Input className="grow" name="key" type="password" label={label} placeholder={label} required />
        {isReplacing && (
          <Button kind="quiet" onClick={() => setReplacing(false)}>
            Cancel
          </Button>
        )}
        <Button type="submit">{action}</Button>
      </div>
      <NoKeychain secrets={secrets} variable={variable} />
    </Form>
  );
}

/** Offers the private file, as the form's field `inFile`, where a key would have nowhere to go. */
export function NoKeychain({ secrets: { keychain }, variable }: { secrets: SecretsState; variable?: string }) {
  const { secretStore } = useSettings();
  if (keychain.available || secretStore !== 'keychain') return null;
  return (
    <div className="stack small soft no-keychain">
      <p title={keychain.reason}>
        There is no system keychain here.
        {variable && (
          <>
            {' '}
            Give Yabby the key as <code>{variable}</code> or a systemd credential, or:
          </>
        )}
      </p>
      <label className="row">
        <input type="checkbox" name="inFile" />
        Keep keys in a file that only my account can read, not encrypted
      </label>
    </div>
  );
}
