import { Globe } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import type { ListeningPorts } from '../../src-main/commands/projects/task-ports';
import type { TaskId } from '../../src-main/model/state';
import { attempt, follow } from '../host/commands';
import './port-links.css';

const PORTS_SHOWN = 4;

const useListening = create<ListeningPorts>(() => ({}));
let readers = 0;
let stop: (() => void) | undefined;

/** All rows share one stream, which runs only while one of them is mounted. */
function addReader(): () => void {
  if (readers++ === 0) stop = follow('task.watch-ports', {}, (ports) => useListening.setState(ports, true));
  return () => {
    if (--readers === 0) stop?.();
  };
}

async function open(id: TaskId, port: number): Promise<void> {
  const address = await attempt('task.port-url', { id, port });
  if (address) await attempt('ui.open-link', address);
}

/** A link to each port that a task's programs listen on. */
export function PortLinks({ task }: { task: TaskId }): ReactNode {
  useEffect(addReader, []);
  const ports = useListening((all) => all[task]) ?? [];
  const others = ports.slice(PORTS_SHOWN);
  return (
    <>
      {ports.slice(0, PORTS_SHOWN).map((port) => (
        <button
          key={port}
          type="button"
          role="link"
          className="port-link"
          aria-label={`Open port ${port}`}
          title={`Open port ${port} in the browser`}
          onClick={() => void open(task, port)}
        >
          <Globe size={11} aria-hidden />
          {port}
        </button>
      ))}
      {others.length > 0 && (
        <span className="port-link" title={others.join(', ')}>
          +{others.length}
        </span>
      )}
    </>
  );
}
