import { CirclePause, Keyboard, WifiOff, X } from 'lucide-react';
import { useState } from 'react';
import { request } from '../bridge/bridge.ts';
import { go } from '../state/route.ts';
import { useSettings, useStatus, useStore } from '../state/store.ts';
import { Button, IconButton, Spinner } from '../ui/Button.tsx';
import { Said } from '../ui/Said.tsx';

const DISMISSED = 'yabby.dismissedHotkeyProblem';

export function ConnectionBanner() {
  if (!useStore((state) => state.connection === 'lost')) return null;
  return (
    <div className="banner" role="status">
      <Spinner /> Yabby is not reachable. Reconnecting…
    </div>
  );
}

export function OfflineBanner() {
  if (!useSettings().offline) return null;
  return (
    <div className="banner" role="status">
      <WifiOff />
      <span className="grow">Offline mode is on: nothing leaves this computer.</span>
      <Button onClick={() => request('settings.update', { offline: false })}>Go online</Button>
    </div>
  );
}

export function PausedBanner() {
  if (!useSettings().paused) return null;
  return (
    <div className="banner" role="status">
      <CirclePause />
      <span className="grow">You stopped everything. Schedules and tasks wait until you resume.</span>
      <Button onClick={() => request('settings.update', { paused: false })}>Resume</Button>
    </div>
  );
}

export function HotkeyBanner() {
  const problem = useStatus().hotkey?.problem;
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(DISMISSED));
  if (!problem || problem === dismissed) return null;
  const dismiss = () => {
    localStorage.setItem(DISMISSED, problem);
    setDismissed(problem);
  };
  return (
    <div className="banner" role="status">
      <Keyboard />
      <span className="grow">
        <Said text={problem} />
      </span>
      <Button onClick={() => go('settings', 'general')}>Change hotkey</Button>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
