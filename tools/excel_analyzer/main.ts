import { runTool } from '../../src/office/run-tool.ts';
import { analyse } from '../../src/office/tables/analysis/analyse.ts';

await runTool(analyse);
