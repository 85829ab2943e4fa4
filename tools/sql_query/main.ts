import { runTool } from '../../src/office/run-tool.ts';
import { query } from '../../src/office/tables/sql/query.ts';

await runTool(query);
