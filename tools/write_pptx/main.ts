import { runTool } from '../../src/office/run-tool.ts';
import { deckInput } from '../../src/office/writing/deck/slides.ts';
import { writeDeck } from '../../src/office/writing/deck/write.ts';
import { writer } from '../../src/office/writing/output.ts';

await runTool(writer('.pptx', deckInput, writeDeck));
