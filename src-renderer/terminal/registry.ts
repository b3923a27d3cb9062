/** Terminals live here, outside React, so that they outlast the views and windows that show them. */
import type { ViewerEvent, ViewerRequest } from '../../src-main/keeper/protocol';
import { PaneTerminal } from './pane-terminal';
import { DEFAULT_SETTINGS, type TerminalSettings } from './settings';

const byPane = new Map<string, PaneTerminal>();
let settings = DEFAULT_SETTINGS;
let keeper: MessagePort | undefined;

const post = (request: ViewerRequest): void => keeper?.postMessage(request);

export function existingTerminal(pane: string): PaneTerminal | undefined {
  return byPane.get(pane);
}

export function terminalFor(pane: string): PaneTerminal {
  const terminal = byPane.get(pane) ?? new PaneTerminal(pane, settings, post);
  byPane.set(pane, terminal);
  return terminal;
}

/** Connects to the keeper's terminal streams, replacing any earlier port. */
export function connectTerminals(port: MessagePort): void {
  if (keeper) {
    keeper.onmessage = null;
    keeper.close();
  }
  keeper = port;
  port.onmessage = ({ data }: MessageEvent<ViewerEvent>) => byPane.get(data.pane)?.stream.receive(data);
  for (const terminal of byPane.values()) terminal.stream.reconnect();
}

export function configureTerminals(next: TerminalSettings): void {
  settings = next;
  for (const terminal of byPane.values()) terminal.configure(next);
}

export function retainTerminals(panes: string[]): void {
  const kept = new Set(panes);
  for (const [pane, terminal] of byPane) {
    if (kept.has(pane)) continue;
    byPane.delete(pane);
    terminal.dispose();
  }
}
