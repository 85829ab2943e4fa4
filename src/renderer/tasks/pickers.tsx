import { Bot, Signal } from 'lucide-react';
import { PRIORITY_NAMES } from '../../contract/tasks.ts';
import { useAgents } from '../agents/use-agents.ts';
import { Picker } from '../ui/Picker.tsx';

interface Props<Value> {
  value: Value;
  onChange(value: Value): unknown;
}

const OUTSIDE = { id: null, name: 'An outside worker' };

export function AssigneePicker({ value, onChange, isGoal }: Props<string | null> & { isGoal: boolean }) {
  const choices = [...(useAgents().data ?? []), ...(isGoal ? [] : [OUTSIDE])];
  return <Picker label="Assigned to" icon={Bot} placeholder="Nobody" {...{ choices, value, onChange }} />;
}

export function PriorityPicker({ value, onChange }: Props<number>) {
  const choices = PRIORITY_NAMES.map((name, id) => ({ id, name, hint: `P${id}` }));
  return <Picker label="Priority" icon={Signal} {...{ choices, value, onChange }} />;
}
