import type { TaskParts } from './parts.ts';

export class Team {
  readonly parts: TaskParts;

  constructor(parts: TaskParts) {
    this.parts = parts;
  }

  /** For the heartbeat: open tasks that nothing will move on by itself. */
  needingALook(): { id: string; title: string; why: string }[] {
    const stuck = this.parts.rows.select("WHERE state = 'processing' AND asked = 'user' LIMIT 20");
    return stuck.map(({ id, title }) => ({ id, title, why: 'It waits for an answer from the user.' }));
  }
}
