/** All the IPC between the preload and the main process. */
export const CHANNELS = {
  request: 'yabby:request',
  /** The page has subscribed, so events sent from now on are heard. */
  listening: 'yabby:listening',
  event: 'yabby:event',
} as const;
