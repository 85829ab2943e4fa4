import { HEARTBEAT_NAME } from '../../contract/routine.ts';
import type { Schedule } from '../../contract/schedules.ts';
import { go } from '../state/route.ts';

export const isHeartbeat = ({ builtIn, name }: Schedule) => builtIn && name === HEARTBEAT_NAME;

export const openSettingsOf = (builtIn: Schedule) =>
  isHeartbeat(builtIn) ? go('settings', 'heartbeat') : go('memory', 'rounds');
