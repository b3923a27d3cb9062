/** Terminals live here, outside React, so that they outlast the views and windows that show them. */
import type { ViewerEvent, ViewerRequest } from '../../src-main/keeper/protocol';
import { PaneTerminal } from './pane-terminal';
import { DEFAULT_SETTINGS, type TerminalSettings } from './settings';

/** A hidden terminal takes about 2 MB, and is rebuilt from the keeper in a frame or two. */
const MAX_HIDDEN = 8;

const byPane = new Map<string, PaneTerminal>();
/** The longest hidden first. */
const hidden = new Set<string>();
let settings = DEFAULT_SETTINGS;
let keeper: MessagePort | undefined;
let outgoing: ViewerRequest[] = [];

/** Acknowledgements wait for the end of the task, so that those of many panes share a message. */
function post(request: ViewerRequest): void {
  outgoing.push(request);
  if (request.type === 'ack') queueMicrotask(flush);
  else flush();
}

function flush(): void {
  if (outgoing.length > 0) keeper?.postMessage(outgoing);
  outgoing = [];
}

function dispose(pane: string): void {
  byPane.get(pane)?.dispose();
  byPane.delete(pane);
  hidden.delete(pane);
}

/** One with a reader's place, a selection or a search goes last. */
function hide(pane: string): void {
  hidden.add(pane);
  if (hidden.size <= MAX_HIDDEN) return;
  const panes = [...hidden];
  dispose(panes.find((each) => !byPane.get(each)?.history.isInUse) ?? panes[0] ?? pane);
}

export function existingTerminal(pane: string): PaneTerminal | undefined {
  return byPane.get(pane);
}

export function terminalFor(pane: string): PaneTerminal {
  const terminal = byPane.get(pane) ?? new PaneTerminal(pane, settings, { post, hidden: () => hide(pane) });
  hidden.delete(pane);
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
  port.onmessage = ({ data }: MessageEvent<ViewerEvent[]>) => {
    for (const event of data) byPane.get(event.pane)?.stream.receive(event);
  };
  for (const terminal of byPane.values()) terminal.stream.reconnect();
}

export function configureTerminals(next: TerminalSettings): void {
  settings = next;
  for (const terminal of byPane.values()) terminal.configure(next);
}

export function retainTerminals(panes: string[]): void {
  const kept = new Set(panes);
  for (const pane of byPane.keys()) if (!kept.has(pane)) dispose(pane);
}
