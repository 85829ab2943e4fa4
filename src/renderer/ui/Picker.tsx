import { ChevronDown } from 'lucide-react';
import type { ComponentProps, Key } from 'react';
import { Button } from './Button.tsx';
import { Menu, MenuItem } from './Menu.tsx';

/** Shows what is chosen, as the trigger of a menu. */
export const PickerButton = ({ children, ...button }: ComponentProps<typeof Button>) => (
  <Button {...button}>
    <span className="clip">{children}</span>
    <ChevronDown className="faint" />
  </Button>
);

interface Props<Id> extends Pick<ComponentProps<typeof Button>, 'kind' | 'icon'> {
  /** What is being chosen, for a screen reader, where the choice alone does not say. */
  label?: string;
  choices: { id: Id; name: string; hint?: string }[];
  value: Id;
  /** Shown while `value` is none of the choices. */
  placeholder?: string;
  align?: 'start' | 'end';
  onChange(id: NoInfer<Id>): unknown;
}

export function Picker<Id extends Key | null | undefined>({
  label,
  choices,
  value,
  placeholder,
  align,
  onChange,
  ...button
}: Props<Id>) {
  const chosen = choices.find(({ id }) => id === value)?.name ?? placeholder;
  const trigger = (
    <PickerButton {...button} aria-label={label && `${label}: ${chosen}`}>
      {chosen}
    </PickerButton>
  );
  return (
    <Menu trigger={trigger} align={align}>
      {choices.map(({ id, name, hint }) => (
        <MenuItem key={id ?? ''} checked={id === value} hint={hint} onSelect={() => onChange(id)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
