import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge } from '../contract/bridge.ts';
import type { EventFrame } from '../contract/events.ts';
import { CHANNELS } from '../main/desktop/channels.ts';

const listeners = new Set<(frame: EventFrame) => void>();

ipcRenderer.on(CHANNELS.event, (_event, frame: EventFrame) => {
  for (const listener of listeners) listener(frame);
});

const bridge: Bridge = {
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, method, params),
  subscribe(listener) {
    if (listeners.size === 0) void ipcRenderer.invoke(CHANNELS.listening);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('yabby', bridge);
