import { runTool } from '../../src/office/run-tool.ts';
import { writer } from '../../src/office/writing/output.ts';
import { workbookInput, writeWorkbook } from '../../src/office/writing/workbook/write.ts';

await runTool(writer('.xlsx', workbookInput, writeWorkbook));
