import '@xterm/xterm/css/xterm.css';
import { useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { terminalFor } from './registry';
import { SearchBar } from './SearchBar';
import './terminal.css';

interface Props {
  pane: string;
  /** True also while its program is starting, so that keys typed at once are not lost. */
  isRunning: boolean;
  /** Whether it should have focus in its document. */
  active: boolean;
}

/** Shows a pane's terminal. Mounting it in another window moves the live terminal there. */
export function TerminalView({ pane, isRunning, active }: Props): ReactNode {
  const terminal = useMemo(() => terminalFor(pane), [pane]);
  const slot = useRef<HTMLDivElement>(null);
  const isSearching = useStore(terminal.search.store, (search) => search.openRequests > 0);

  useLayoutEffect(() => (slot.current ? terminal.mount(slot.current) : undefined), [terminal]);
  useLayoutEffect(() => terminal.stream.setRunning(isRunning), [terminal, isRunning]);
  useLayoutEffect(() => {
    if (active) terminal.xterm.focus();
  }, [terminal, active]);

  return (
    <div className="terminal-view" data-terminal={pane}>
      <div className="terminal-slot" ref={slot} />
      {isSearching && <SearchBar search={terminal.search} />}
    </div>
  );
}
