import { runTool } from '../../src/office/run-tool.ts';
import { documentInput, writeDocument } from '../../src/office/writing/document/write.ts';
import { writer } from '../../src/office/writing/output.ts';

await runTool(writer('.docx', documentInput, writeDocument));
