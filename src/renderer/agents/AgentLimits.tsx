import type { Agent } from '../../contract/agents.ts';
import { Field } from '../settings/fields.tsx';
import { useQuery } from '../state/use-query.ts';
import { Input, Segments } from '../ui/controls.tsx';
import { Path } from '../ui/Path.tsx';
import type { Editing } from './use-agents.ts';

const MEMORY_HELP: Record<Agent['memory'], string> = {
  shared: 'It knows what every agent knows of you, and can keep things of its own.',
  own: 'It sees only its own memories and conversations, and no other agent sees those.',
  none: 'It neither reads nor writes memory.',
};

export function AgentLimits(editing: Editing) {
  const { agent, save } = editing;
  const tools = useQuery('references.names', { kind: 'tool' }, 'tools').data?.filter((name) => name !== 'more_tools');
  const skills = useQuery('references.names', { kind: 'skill' }).data;
  const folders = useQuery('grants.list', { limit: 0 }, 'grants').data?.flatMap(({ rule }) =>
    rule.kind === 'folder' ? rule.path : [],
  );
  return (
    <>
      <Limit
        {...editing}
        list="tools"
        label="Tools"
        there={tools}
        help="With a list, a tool that you add later is off."
      />
      <Limit
        {...editing}
        list="skills"
        label="Skills"
        there={skills}
        help="With a list, a skill that you add later is off."
      />
      <Limit
        {...editing}
        list="folders"
        label="Folders"
        there={folders}
        help="With a list, it cannot even ask for another, or to run outside the sandbox."
      />
      <Field label="Memory" help={MEMORY_HELP[agent.memory]}>
        <Segments
          label="Memory"
          options={{ shared: 'Shared', own: 'Its own', none: 'None' }}
          value={agent.memory}
          onChange={(memory) => save({ memory })}
        />
      </Field>
      <Field label="Daily budget" help="For it and its sub-agents, within the daily cap.">
        <span className="faint small">US dollars</span>
        <Input
          key={agent.budget}
          className="number"
          label="Daily budget"
          inputMode="decimal"
          placeholder="No limit"
          pattern="\s*\$?\d*\.?\d+\s*"
          title="Write a number of dollars, like 2.50."
          defaultValue={agent.budget ?? ''}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
          onBlur={({ target }) => {
            const budget = target.value ? Number(target.value.replace('$', '')) : null;
            if (target.reportValidity() && budget !== agent.budget) void save({ budget });
          }}
        />
      </Field>
    </>
  );
}

interface LimitProps extends Editing {
  list: 'tools' | 'skills' | 'folders';
  label: string;
  help: string;
  there: string[] | undefined;
}

function Limit({ agent, save, list, label, help, there }: LimitProps) {
  const chosen = agent[list];
  const set = (names: string[] | null) => save({ [list]: names });
  const shown = [...new Set([...(there ?? []), ...(chosen ?? [])])].sort();
  const isGone = (name: string) =>
    there && !there.some((each) => (list === 'folders' ? name.startsWith(each) : name === each));
  return (
    <div>
      <Field label={label} help={help}>
        <Segments
          label={label}
          options={{ all: 'All', some: 'Only some' }}
          value={chosen ? 'some' : 'all'}
          onChange={(which) => set(which === 'all' ? null : [])}
        />
      </Field>
      {chosen && (
        <fieldset className="field-more choices" aria-label={`Its ${list}`} data-wide={list === 'folders'}>
          {shown.length === 0 && <span className="faint small">There are none yet.</span>}
          {shown.map((name) => (
            <label key={name} className="row" title={name}>
              <input
                type="checkbox"
                checked={chosen.includes(name)}
                onChange={({ target }) =>
                  set(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
                }
              />
              {list === 'folders' ? <Path path={name} /> : <span className="clip">{name}</span>}
              {isGone(name) && <span className="warning small">{list === 'folders' ? 'not granted' : 'missing'}</span>}
            </label>
          ))}
        </fieldset>
      )}
    </div>
  );
}
