/** The page's line to its host: the preload's IPC in the desktop app, a WebSocket in a browser. It carries JSON. */
export interface Bridge {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
}

/** The property of `window` where the preload leaves its bridge. */
export const BRIDGE_NAME = 'workbenchBridge';

/** `open` says that a new page has loaded, in place of the one before. */
export const IPC_CHANNELS = { open: 'workbench:open', message: 'workbench:message' } as const;

export const SOCKET_PATH = '/api';
export const MAX_PAGE_MESSAGE_BYTES = 32 * 1024 * 1024;
