import { SKILL_PREFIX } from '../../contract/skills.ts';
import { allowsSkill, type Scope } from '../journal/scopes.ts';
import { words } from '../system/words.ts';

/** All that a group has, so a new tool is closed to groups. No shell: it would see the owner's programs and git name. */
const FOR_GUESTS = words(`
  read_file write_file edit_file files search_files web_search web_fetch memory chart delegate send_message
  schedule audio_transcriber excel_analyzer sql_query write_docx write_pptx write_xlsx edit_docx edit_pptx edit_xlsx`);

/** `more_tools` is always there: it finds and calls only what is allowed. */
export function allowsTool(scope: Scope, name: string): boolean {
  const { agent, circle, memory } = scope;
  if (name.startsWith(SKILL_PREFIX)) return allowsSkill(scope, name.slice(SKILL_PREFIX.length));
  if (name === 'more_tools') return true;
  // A schedule outlives the work that made it, and would run free of its origin's limits.
  if (name === 'schedule' && scope.line.length > 1) return false;
  if (name === 'memory' && !memory) return false;
  return (circle === null || FOR_GUESTS.includes(name)) && (agent.tools?.includes(name) ?? true);
}
