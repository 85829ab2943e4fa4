import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Download } from 'playwright-core';
import { YabbyError } from '../../../contract/errors.ts';
import type { Step } from './steps.ts';
import type { Tabs } from './tabs.ts';

export const DOWNLOAD_LIMITS = { bytes: 200 * 2 ** 20, seconds: 600 };
/** A script may take a while to make its file. */
const START_MS = 5000;

const tooLarge = () =>
  new YabbyError('too_large', `A download can have at most ${DOWNLOAD_LIMITS.bytes / 2 ** 20} MiB.`);

/** The file that a step makes the browser download or, as with a picture, show. */
export async function bytesFrom(step: Step, tabs: Tabs, settle: () => Promise<void>, folder: string): Promise<Buffer> {
  const started = new Promise<Download>((resolve) => {
    tabs.onDownload = resolve;
  });
  try {
    const shown = await step.perform(tabs);
    if (shown && tabs.status >= 400)
      throw new YabbyError('failed', `The server answered ${tabs.status}. Nothing was saved.`);
    const bytes = shown
      ? await shown.body()
      : await finished(await Promise.race([started, nothingAfter(settle)]), folder);
    if (bytes.length > DOWNLOAD_LIMITS.bytes) throw tooLarge();
    return bytes;
  } finally {
    tabs.onDownload = undefined;
  }
}

const nothingAfter = (settle: () => Promise<void>) => settle().then(() => setTimeout(START_MS, null, { ref: false }));

async function finished(download: Download | null, folder: string): Promise<Buffer> {
  if (!download)
    throw new YabbyError('failed', 'That started no download. For a file that the browser shows, give its `url`.');
  const ending = download.failure();
  try {
    while ((await Promise.race([ending, setTimeout(100, 'going')])) === 'going') {
      // A part is renamed as it completes.
      const parts = await Promise.allSettled((await readdir(folder)).map((name) => stat(path.join(folder, name))));
      if (parts.some((part) => part.status === 'fulfilled' && part.value.size > DOWNLOAD_LIMITS.bytes))
        throw tooLarge();
    }
    const failure = await ending;
    if (failure) throw new YabbyError('failed', `The download failed (${failure}). Nothing was saved.`);
    return await readFile(await download.path());
  } finally {
    await download.cancel();
    // The browser itself removes what did not finish.
    if (!(await ending)) await download.delete();
  }
}
