import type { Layer } from '../../contract/memory.ts';

export const LAYERS: Record<Layer, string> = { profile: 'Profile', note: 'Notes', journal: 'Journal' };
