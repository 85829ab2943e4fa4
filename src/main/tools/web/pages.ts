import { background } from '../../system/background.ts';
import type * as jobs from './pages.worker.ts';

/** HTML is parsed on other threads, which can be ended when a page takes too long. */
export const pages = background<typeof jobs>('tools/web/pages', 2);
