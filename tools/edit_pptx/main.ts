import { runTool } from '../../src/office/run-tool.ts';
import { editText, textEdits } from '../../src/office/writing/edit-text.ts';
import { editor } from '../../src/office/writing/editor.ts';

await runTool(editor('deck', textEdits, editText));
