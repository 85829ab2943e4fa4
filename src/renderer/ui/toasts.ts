import { create } from 'zustand';
import { toProblem } from '../../contract/errors.ts';

const SHOWN_MS = { done: 4000, error: 12_000, notice: 60_000 };

interface Toast {
  text: string;
  tone: keyof typeof SHOWN_MS;
}

export const useToasts = create<Toast[]>(() => []);

export const dismiss = (toast: Toast) => useToasts.setState((all) => all.filter((each) => each !== toast), true);

export function toast(text: string, tone: Toast['tone'] = 'done') {
  const added = { text, tone };
  useToasts.setState((all) => [...all.filter((each) => each.text !== text).slice(-2), added], true);
  setTimeout(() => dismiss(added), SHOWN_MS[tone]);
}

/** Does something that the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toast(toProblem(error).message, 'error');
  }
}
