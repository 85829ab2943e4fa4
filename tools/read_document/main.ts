import { readDocument } from '../../src/office/reading/document.ts';
import { runTool } from '../../src/office/run-tool.ts';

await runTool(({ path }: { path: string }) => readDocument(path));
