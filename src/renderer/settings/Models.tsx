import { AddedProviders } from '../models/AddedProviders.tsx';
import { ClaudeCard } from '../models/ClaudeCard.tsx';
import { ModelPicker } from '../models/ModelPicker.tsx';
import { OllamaCard } from '../models/OllamaCard.tsx';
import { useSettings, useStatus } from '../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Segments } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';
import { Field, Group, TextField, update } from './fields.tsx';

const EFFORTS = { low: 'Low', medium: 'Medium', high: 'High' };
const STORES = { keychain: 'Keychain', file: 'Private file' };

export function DefaultModel() {
  const { model } = useSettings();
  const inUse = useStatus().model;
  const help =
    model && inUse !== model
      ? `Yabby was started with --model ${inUse}, which holds until it quits.`
      : 'Each conversation can choose its own.';
  return (
    <Field label="Default model" help={help}>
      {model && (
        <Button kind="quiet" onClick={() => update({ model: null })}>
          Pick automatically
        </Button>
      )}
      <ModelPicker kind="plain" value={model ?? inUse} onChange={(chosen) => update({ model: chosen })} />
    </Field>
  );
}

export function Models() {
  const { effort, secretStore } = useSettings();
  return (
    <>
      <Group title="Replies">
        <DefaultModel />
        <Field label="Effort" help="More effort thinks longer, and costs more.">
          <Segments label="Effort" options={EFFORTS} value={effort} onChange={(chosen) => update({ effort: chosen })} />
        </Field>
      </Group>
      <Section title="Providers">
        <ClaudeCard />
        <OllamaCard />
        <AddedProviders />
      </Section>
      <Group title="Advanced">
        <TextField
          name="ollamaHost"
          label="Ollama address"
          help="Empty uses OLLAMA_HOST, or this computer."
          placeholder="http://127.0.0.1:11434"
        />
        <TextField
          name="ollamaWindow"
          label="Ollama context window"
          help="A larger window needs more memory."
          unit="tokens"
        />
        <Field label="Where new keys are kept" help="The private file is not encrypted. Only your account can read it.">
          <Segments
            label="Where new keys are kept"
            options={STORES}
            value={secretStore}
            onChange={(chosen) => update({ secretStore: chosen })}
          />
        </Field>
      </Group>
    </>
  );
}
