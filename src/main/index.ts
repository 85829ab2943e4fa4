import { startDesktop } from './desktop/start.ts';

// The core's code loads while the page draws itself, and never in a second launch.
void startDesktop(async (options) => (await import('./compose.ts')).openCore(options));
