import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '../../contract/conversation.ts';
import { toProblem } from '../../contract/errors.ts';
import type { Params } from '../../contract/methods.ts';
import { useAgents } from '../agents/use-agents.ts';
import { request } from '../bridge/bridge.ts';
import { ModelPicker } from '../models/ModelPicker.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Form, Input, Switch } from '../ui/controls.tsx';
import { Notice, Pending, Section } from '../ui/layout.tsx';
import { Said } from '../ui/Said.tsx';
import { Field } from './fields.tsx';

type Save = (changes: Omit<Params<'agents.save'>, 'id'>) => Promise<void>;

/** An id is for commands and scripts, so a name in another script gets a plain one. */
function idFor(name: string, agents: Agent[]): string {
  const stem =
    name
      .toLowerCase()
      .match(/[a-z][a-z0-9]*/g)
      ?.join('-')
      .slice(0, 28) ?? 'agent';
  let id = stem;
  for (let count = 2; agents.some((agent) => agent.id === id); count++) id = `${stem}-${count}`;
  return id;
}

export function Agents() {
  const { data: agents, problem } = useAgents();
  if (!agents) return <Pending problem={problem} />;
  return (
    <>
      {agents.map((agent) => (
        <AgentSettings key={agent.id} agent={agent} />
      ))}
      <Form
        key={agents.length}
        onSubmit={(field) => request('agents.save', { id: idFor(field('name'), agents), name: field('name') })}
      >
        <div className="row">
          <Input
            className="grow"
            name="name"
            label="Name of a new agent"
            placeholder="Name of a new agent"
            maxLength={60}
            required
          />
          <Button type="submit">Add an agent</Button>
        </div>
      </Form>
    </>
  );
}

function AgentSettings({ agent }: { agent: Agent }) {
  const { id, name, model, fallbacks, localOnly } = agent;
  const [error, setError] = useState<string>();
  const showing = (change: Promise<unknown>) =>
    change.then(
      () => setError(undefined),
      (refusal) => setError(toProblem(refusal).message),
    );
  const save: Save = (changes) => showing(request('agents.save', { id, ...changes }));
  const remove = id !== 'default' && (
    <Button kind="quiet" onClick={() => showing(request('agents.remove', { id }))}>
      Remove
    </Button>
  );
  return (
    <Section title={name} aside={remove}>
      <div className="card list">
        <Field label="Name" help={`Commands and scripts call it "${id}".`}>
          <Input
            key={name}
            className="address"
            label="Name"
            defaultValue={name}
            maxLength={60}
            onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            onBlur={({ target }) => target.value !== name && save({ name: target.value })}
          />
        </Field>
        <Field label="Model">
          {model && !localOnly && (
            <Button kind="quiet" onClick={() => save({ model: null })}>
              Use the default
            </Button>
          )}
          <ModelPicker
            kind="plain"
            value={model}
            placeholder="The default model"
            localOnly={localOnly}
            onChange={(chosen) => save({ model: chosen, fallbacks: fallbacks.filter((each) => each !== chosen) })}
          />
        </Field>
        <Fallbacks agent={agent} save={save} />
        <Field label="Local only" help="Nothing of this agent's goes to a cloud model, not even for a summary.">
          <Switch label="Local only" value={localOnly} onChange={(value) => save({ localOnly: value })} />
        </Field>
      </div>
      {error && (
        <Notice tone="danger">
          <Said text={error} />
        </Notice>
      )}
    </Section>
  );
}

function Fallbacks({ agent: { model, fallbacks, localOnly }, save }: { agent: Agent; save: Save }) {
  const without = (id: string) => fallbacks.filter((each) => each !== id);
  const move = (id: string, to: number) => save({ fallbacks: without(id).toSpliced(to, 0, id) });
  return (
    <div>
      <Field label="Fallbacks" help="Tried in order when the model cannot answer.">
        <ModelPicker
          kind="plain"
          value={null}
          placeholder="Add a fallback"
          localOnly={localOnly}
          except={[model, ...fallbacks]}
          onChange={(chosen) => save({ fallbacks: [...fallbacks, chosen] })}
        />
      </Field>
      {fallbacks.length > 0 && (
        <ol className="field-more fallbacks" aria-label="Fallbacks">
          {fallbacks.map((id, at) => (
            <li key={id} className="row">
              <span className="faint figure">{at + 1}</span>
              <span className="grow clip">{id}</span>
              <IconButton
                icon={ArrowUp}
                label={`Try ${id} earlier`}
                disabled={at === 0}
                onClick={() => move(id, at - 1)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Try ${id} later`}
                disabled={at === fallbacks.length - 1}
                onClick={() => move(id, at + 1)}
              />
              <IconButton icon={X} label={`Remove ${id}`} onClick={() => save({ fallbacks: without(id) })} />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
