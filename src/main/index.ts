import { startDesktop } from './desktop/start.ts';

// The core's code loads while the window's process starts, and never in a second launch.
void startDesktop(async (options) => (await import('./compose.ts')).openCore(options));
