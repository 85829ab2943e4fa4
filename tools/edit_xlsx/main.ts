import { runTool } from '../../src/office/run-tool.ts';
import { editor } from '../../src/office/writing/editor.ts';
import { editWorkbook, workbookEdits } from '../../src/office/writing/workbook/edit.ts';

await runTool(editor('workbook', workbookEdits, editWorkbook));
