import type { Socket } from 'node:net';
import type { IPty } from '@lydell/node-pty';
import { listProcesses } from '../../shared/windows-processes';

interface WindowsPty extends IPty {
  _agent: { inSocket: Socket; _conoutSocketWorker: { dispose(): void } };
}

/** Which pty each console host belongs to. Windows reuses pids, so a later pty may take an entry over. */
const owners = new Map<number, IPty>();

function consoleHosts(): number[] {
  return listProcesses()
    .filter(({ parent, name }) => parent === process.pid && name.toLowerCase() === 'conhost')
    .map(({ pid }) => pid);
}

/**
 * When a program ends by itself, node-pty leaves its console host, a thread and a pipe behind, and has dropped the
 * handle that would close the console (microsoft/node-pty#965). So the host is noted at the start, and ended directly.
 */
export function spawnWithCleanUp(spawn: () => IPty): IPty {
  const before = consoleHosts();
  const pty = spawn() as WindowsPty;
  const host = consoleHosts().find((pid) => !before.includes(pid));
  if (host !== undefined) owners.set(host, pty);

  // This comes only after the last output has been read.
  pty.onExit(() => {
    pty._agent._conoutSocketWorker.dispose();
    pty._agent.inSocket.destroy();
    if (host === undefined || owners.get(host) !== pty) return;
    owners.delete(host);
    try {
      if (consoleHosts().includes(host)) process.kill(host);
    } catch {
      // It was ending already, as it does when the pane is closed.
    }
  });
  return pty;
}
