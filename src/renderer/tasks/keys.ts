import type { KeyboardEvent } from 'react';
import { TASK_STATES, type Task } from '../../contract/tasks.ts';
import { request } from '../bridge/bridge.ts';
import { attempt } from '../ui/toasts.ts';
import { canMove, move } from './moves.tsx';

const SIDEWAYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const DOWNWARDS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** What lies beyond `place`, nearest first. */
const beyond = <Item>(items: readonly Item[], place: number, direction: number) =>
  direction > 0 ? items.slice(place + 1) : items.slice(0, place).reverse();

const cardsIn = (column: Element) => [...column.querySelectorAll<HTMLElement>('.task-card')];

function neighbour(card: HTMLElement, key: string) {
  const columns = [...document.querySelectorAll('.task-column')].map(cardsIn);
  const place = columns.findIndex((cards) => cards.includes(card));
  const own = columns[place] ?? [];
  if (DOWNWARDS[key]) return own[own.indexOf(card) + DOWNWARDS[key]];
  const distance = (other: HTMLElement) => Math.abs(other.getBoundingClientRect().y - card.getBoundingClientRect().y);
  const next = beyond(columns, place, SIDEWAYS[key] ?? 0).find((cards) => cards.length > 0);
  return next?.sort((one, other) => distance(one) - distance(other))[0];
}

/** Arrows go from card to card, Shift with a sideways arrow moves the card, and 0 to 3 set its priority. */
export function onCardKey(event: KeyboardEvent<HTMLElement>, task: Task) {
  const { key, shiftKey, currentTarget } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (/^[0-3]$/.test(key)) {
    void attempt(() => request('tasks.edit', { id: task.id, priority: Number(key) }));
  } else if (shiftKey && SIDEWAYS[key]) {
    const states = beyond(TASK_STATES, TASK_STATES.indexOf(task.state), SIDEWAYS[key]);
    const to = states.find((state) => canMove(task, state));
    if (to) void attempt(() => move(task, to));
  } else if (SIDEWAYS[key] || DOWNWARDS[key]) {
    neighbour(currentTarget, key)?.focus();
  } else {
    return;
  }
  event.preventDefault();
}
