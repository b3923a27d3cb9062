// Hands the page the ports that main sends it. The page gets no other way to reach main.
import { contextBridge, ipcRenderer } from 'electron';

declare function postMessage(message: unknown, targetOrigin: string, ports: unknown[]): void;

ipcRenderer.on('port', ({ ports }, name: unknown) => postMessage(name, '/', ports));

// Terminals need it, and the user agent says 10.0 for every Windows since 10.
if (process.platform === 'win32')
  contextBridge.exposeInMainWorld('windowsVersion', process.getSystemVersion());
