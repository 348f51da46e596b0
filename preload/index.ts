import { contextBridge, ipcRenderer } from 'electron';
import { BRIDGE_NAME, type Bridge, IPC_CHANNELS } from '../shared/bridge.ts';

const bridge: Bridge = {
  send(message) {
    ipcRenderer.send(IPC_CHANNELS.message, message);
  },
  onMessage(listener) {
    ipcRenderer.on(IPC_CHANNELS.message, (_event, message: string) => listener(message));
  },
};

ipcRenderer.send(IPC_CHANNELS.open);
contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);
