import { setTimeout } from 'node:timers/promises';
import type { BrowserContext, Download, Frame, Page, Request } from 'playwright-core';
import { YabbyError } from '../../../contract/errors.ts';
import { shorten } from '../../system/shorten.ts';
import { type Node, type Outline, outlineOf } from './outline.ts';
import type { Traffic } from './traffic.ts';

const MOST_TABS = 5;
const STEP_MS = 10_000;
const READ_MS = 20_000;
const EMPTY_FRAME_MS = 1500;
/** A page has settled once no request has begun or ended for this long. */
const QUIET_MS = 200;
/** Many pages never stop loading something. */
const SETTLE_MS = 3000;

export interface Reading extends Outline {
  page: Page;
  url: string;
  title: string;
  /** The frame that a reference is in, by the reference's prefix. */
  frames: Map<string, Frame | null>;
}

export const prefixOf = (ref: string) => ref.replace(/e\d+$/, '');

/** The pages of one browser. The newest is the one in use, so a pop-up is followed until it closes. */
export class Tabs {
  /** For the model. */
  notes: string[] = [];
  /** Whether the page's "Are you sure?" is answered with yes. */
  confirming = false;
  /** Takes the next download. Any other is cancelled. */
  onDownload?: (download: Download) => void;
  readonly #context: BrowserContext;
  readonly #loading = new Set<Request>();
  readonly #statuses = new WeakMap<Page, number>();
  #lastStir = 0;

  constructor(context: BrowserContext) {
    this.#context = context;
    context.setDefaultTimeout(STEP_MS);
    // These fail only if the page has gone meanwhile.
    const gone = () => {};
    const stir = (request: Request, loading: boolean) => {
      this.#lastStir = Date.now();
      this.#loading[loading ? 'add' : 'delete'](request);
    };
    context.on('request', (request) => stir(request, true));
    context.on('requestfinished', (request) => stir(request, false));
    context.on('requestfailed', (request) => stir(request, false));
    context.on('dialog', (dialog) => {
      const yes = this.confirming || dialog.type() === 'beforeunload';
      const outcome =
        dialog.type() === 'confirm'
          ? yes
            ? ', and was answered yes'
            : ', and was answered no. Click with submit: true to say yes'
          : '';
      this.#note(`The page said "${shorten(dialog.message(), 300)}"${outcome}.`);
      (yes && dialog.type() !== 'prompt' ? dialog.accept() : dialog.dismiss()).catch(gone);
    });
    const adopt = (page: Page) => {
      this.#lastStir = Date.now();
      if (context.pages().length > MOST_TABS) return void page.close().catch(gone);
      page.on('response', (response) => {
        if (response.request().isNavigationRequest() && response.frame() === page.mainFrame())
          this.#statuses.set(page, response.status());
      });
      page.on('download', (download) => {
        const take = this.onDownload;
        this.onDownload = undefined;
        if (take) return take(download);
        this.#note(
          `The page offered the file "${shorten(download.suggestedFilename(), 100)}". Use download to save it.`,
        );
        download
          .cancel()
          .then(() => download.delete())
          .catch(gone);
      });
    };
    context.on('page', adopt).pages().forEach(adopt);
  }

  get page(): Page {
    const page = this.#context.pages().at(-1);
    if (page) return page;
    throw new YabbyError('failed', 'The page has closed itself. Open one again.');
  }

  get status(): number {
    return this.#statuses.get(this.page) ?? 200;
  }

  /** Returns null if the address turns out to be a download. */
  async open(url: string) {
    for (const popUp of this.#context.pages().slice(1)) await popUp.close();
    if (this.#context.pages().length === 0) await this.#context.newPage();
    return this.page.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: Error) => {
      if (error.message.includes('Download is starting')) return null;
      if (!error.message.includes('ERR_HTTP_RESPONSE_CODE_FAILURE')) throw error;
      throw new YabbyError('failed', `The answer was ${this.status}, with no page.`);
    });
  }

  async back(): Promise<void> {
    const { page } = this;
    const before = page.url();
    const response = await page.goBack({ waitUntil: 'commit', timeout: 0 });
    const atStart = page.url() === 'about:blank' || (!response && page.url() === before);
    if (atStart && this.#context.pages().length > 1) return page.close();
    if (page.url() === 'about:blank') await page.goForward({ waitUntil: 'commit', timeout: 0 });
    if (atStart) this.#note('There is no earlier page.');
  }

  /** Waits for what an action set off: a new page for as long as it takes, and other requests for a while. */
  async settle(traffic: Pick<Traffic, 'asking' | 'tabIds'>, signal: AbortSignal): Promise<void> {
    const began = Date.now();
    let since = began;
    for (;;) {
      await setTimeout(25, null, { signal });
      const loading = [...this.#loading];
      if (traffic.asking > 0 || loading.some(this.#isAwaitedPage)) since = Date.now();
      const quiet = loading.length === 0 && Date.now() - Math.max(this.#lastStir, since) >= QUIET_MS;
      if (!quiet && Date.now() - since < SETTLE_MS) continue;
      // Playwright tells of a pop-up only once its page has come.
      const opening = (await traffic.tabIds()).length > this.#context.pages().length;
      if (!opening || Date.now() - began > STEP_MS) break;
      since = Date.now();
    }
    this.#loading.clear();
    await this.page.waitForLoadState('domcontentloaded').catch(() => this.#note('The page is still loading.'));
  }

  async read(): Promise<Reading> {
    const { page } = this;
    const outline = outlineOf(await treeOf(page), page.url(), await baseOf(page));
    const samples = new Map([...outline.controls.keys()].map((ref) => [prefixOf(ref), ref]));
    const frameOf = async (ref: string) => {
      const [handle] = await page.locator(`aria-ref=${ref}`).elementHandles();
      return (await handle?.ownerFrame()) ?? null;
    };
    // A frame that has gone meanwhile has no controls left to use.
    const frames = [...samples].map(async ([prefix, ref]) => [prefix, await frameOf(ref).catch(() => null)] as const);
    return { ...outline, page, url: page.url(), title: await page.title(), frames: new Map(await Promise.all(frames)) };
  }

  #isAwaitedPage = (request: Request) =>
    request.isNavigationRequest() && !request.existingResponse() && !isInInnerFrame(request);

  #note(note: string) {
    if (this.notes.length < 5) this.notes.push(note);
  }
}

/** Playwright waits out its time limit for a frame that has not loaded, as a lazy one never does, and then leaves it out. */
async function treeOf(page: Page): Promise<Node[]> {
  const within = (timeout: number) => page.ariaSnapshotJSON({ mode: 'ai', timeout }) as Promise<Node[]>;
  if (page.frames().every((frame) => frame.url())) return within(READ_MS);
  return within(EMPTY_FRAME_MS).catch(() => within(READ_MS));
}

/** What the tree's links are relative to. */
async function baseOf(page: Page): Promise<string> {
  const [base] = await page.locator('base[href]').all();
  const href = (await base?.getAttribute('href')) ?? '';
  return URL.canParse(href, page.url()) ? new URL(href, page.url()).href : page.url();
}

function isInInnerFrame(request: Request): boolean {
  try {
    return request.frame().parentFrame() !== null;
  } catch {
    // A pop-up's first request comes before its frame.
    return false;
  }
}

/** The origin that gets what is typed in a frame. It is the browser's word, which no script can change. */
export function originOf(frame: Frame | null | undefined): string | null {
  if (!frame) return null;
  const { origin } = URL.canParse(frame.url()) ? new URL(frame.url()) : { origin: '' };
  return /^https?:/.test(origin) ? origin : originOf(frame.parentFrame());
}
