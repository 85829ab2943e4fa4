import { Bot, ChevronDown, Signal } from 'lucide-react';
import { PRIORITY_NAMES } from '../../contract/tasks.ts';
import { useAgents } from '../agents/use-agents.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';

interface Props<Value> {
  value: Value;
  onChange(value: Value): unknown;
}

const OUTSIDE = { id: null, name: 'An outside worker' };

export function AssigneePicker({ value, onChange, isGoal }: Props<string | null> & { isGoal: boolean }) {
  const choices = [...(useAgents().data ?? []), ...(isGoal ? [] : [OUTSIDE])];
  const name = choices.find(({ id }) => id === value)?.name ?? 'Nobody';
  const trigger = (
    <Button icon={Bot} aria-label={`Assigned to: ${name}`}>
      <span className="clip">{name}</span> <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {choices.map(({ id, name }) => (
        <MenuItem key={id} checked={id === value} onSelect={() => onChange(id)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function PriorityPicker({ value, onChange }: Props<number>) {
  const trigger = (
    <Button icon={Signal} aria-label={`Priority: ${PRIORITY_NAMES[value]}`}>
      {PRIORITY_NAMES[value]} <ChevronDown className="faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {PRIORITY_NAMES.map((name, priority) => (
        <MenuItem key={name} checked={priority === value} hint={`P${priority}`} onSelect={() => onChange(priority)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
