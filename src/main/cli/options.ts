import { type Command, InvalidArgumentError } from 'commander';

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

export const dataCommand = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option('--json', 'print JSON');
