import type { Network } from '../../network/network.ts';
import type { VouchedUrls } from '../../permissions/vouched-urls.ts';
import type { Secrets } from '../../secrets/secrets.ts';
import type { SettingsStore } from '../../settings/settings.ts';
import type { Tool } from '../tool.ts';
import { webFetch } from './web-fetch.ts';
import { webSearch } from './web-search.ts';

interface Dependencies {
  network: Network;
  vouched: VouchedUrls;
  settings: SettingsStore;
  secrets: Secrets;
}

export const webTools = (dependencies: Dependencies): Tool[] => [webSearch(dependencies), webFetch(dependencies)];
