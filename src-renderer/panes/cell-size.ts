// The keeper answers a program that asks for the size in pixels, and only a window can measure it.
import type { CellSize, ViewerRequest } from '../../src-main/keeper/protocol';
import { onTerminalsPort } from '../host/port';

let keeper: MessagePort | undefined;
let cell: CellSize | undefined;

function send(): void {
  if (cell) keeper?.postMessage([{ type: 'cell', cell }] satisfies ViewerRequest[]);
}

onTerminalsPort((port) => {
  keeper = port;
  send();
});

export function reportCellSize(measured: CellSize): void {
  const [width, height] = [Math.round(measured.width), Math.round(measured.height)];
  if (!width || !height || (width === cell?.width && height === cell.height)) return;
  cell = { width, height };
  send();
}
