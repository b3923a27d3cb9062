// Hands the page the ports that main sends it. The page gets no other way to reach main.
import { contextBridge, ipcRenderer, webUtils } from 'electron';

declare function postMessage(message: unknown, targetOrigin: string, ports: unknown[]): void;

ipcRenderer.on('port', ({ ports }, name: unknown) => postMessage(name, '/', ports));

// Only a file that the operator has dropped or pasted has a path.
contextBridge.exposeInMainWorld('pathOfFile', (file: File) => webUtils.getPathForFile(file));

// Terminals need it, and the user agent says 10.0 for every Windows since 10.
if (process.platform === 'win32')
  contextBridge.exposeInMainWorld('windowsVersion', process.getSystemVersion());
