import { ChevronDown } from 'lucide-react';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/Button.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';

/** Whom a memory or an instruction is for. Null is every agent. */
export function ReaderPicker({ value, onChange }: { value: string | null; onChange(agent: string | null): void }) {
  const agents = useQuery('agents.list', {}).data ?? [];
  const choices = [
    { id: null, label: 'For every agent' },
    ...agents.map(({ id, name }) => ({ id, label: `Only for ${name}` })),
  ];
  const trigger = (
    <Button>
      {choices.find(({ id }) => id === value)?.label ?? value} <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {choices.map(({ id, label }) => (
        <MenuItem key={id ?? ''} checked={id === value} onSelect={() => onChange(id)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
