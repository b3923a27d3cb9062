import '@xterm/xterm/css/xterm.css';
import { ArrowDown } from 'lucide-react';
import { useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useIsVisible } from '../host/visibility';
import { terminalFor } from './registry';
import { SearchBar } from './SearchBar';
import './new-output.css';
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
  const isPaused = useStore(terminal.stream.store, (stream) => stream.isPaused);
  const isVisible = useIsVisible();

  useLayoutEffect(() => (slot.current ? terminal.mount(slot.current) : undefined), [terminal]);
  useLayoutEffect(() => terminal.setVisible(isVisible), [terminal, isVisible]);
  useLayoutEffect(() => terminal.stream.setRunning(isRunning), [terminal, isRunning]);
  useLayoutEffect(() => {
    if (active) terminal.xterm.focus();
  }, [terminal, active]);

  return (
    <div className="terminal-view" data-terminal={pane}>
      <div className="terminal-slot" ref={slot} />
      {isSearching && <SearchBar search={terminal.search} />}
      {isPaused && (
        <button
          className="button terminal-new-output"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => terminal.xterm.scrollToBottom()}
        >
          <ArrowDown size={14} aria-hidden /> New output
        </button>
      )}
    </div>
  );
}
