import { Bot, ChevronDown, Lock } from 'lucide-react';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { useAgents } from './use-agents.ts';

interface Props {
  value: string | undefined;
  /** A conversation that has started keeps its agent. */
  isFixed: boolean;
  onChange(agent: string): unknown;
}

export function AgentPicker({ value = 'default', isFixed, onChange }: Props) {
  const agents = useAgents().data ?? [];
  const chosen = agents.find(({ id }) => id === value);
  if (agents.length === 0 || (isFixed && value === 'default' && !chosen?.localOnly)) return null;
  const name = chosen?.name ?? 'Choose an agent';
  const Icon = chosen?.localOnly ? Lock : Bot;
  if (isFixed) {
    return (
      <span
        className="badge soft"
        title={`This conversation's agent${chosen?.localOnly ? ', which is local only' : ''}`}
      >
        <Icon /> {name}
      </span>
    );
  }
  const trigger = (
    <Button kind="quiet" icon={Icon} aria-label={`Agent: ${name}`}>
      <span className="clip">{name}</span>
      <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {agents.map(({ id, name, localOnly }) => (
        <MenuItem
          key={id}
          checked={id === value}
          hint={localOnly ? 'Local only' : undefined}
          onSelect={() => onChange(id)}
        >
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
