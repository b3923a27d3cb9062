import { resumeStartOf } from './resuming';
import type { Pane } from './state';

const CTRL_C_EXIT_CODE = 130;

/** A user-facing sentence on why nothing is running in a pane. */
export function describeExit(pane: Pane): string {
  const { status, error, exitCode, command, agent, script } = pane;
  if (script?.name === 'setup' && !error) {
    if (status === 'waiting') return 'Set-up was interrupted';
    if (exitCode === 0) return 'Set-up is done';
    return exitCode === CTRL_C_EXIT_CODE ? 'Set-up was cancelled' : `Set-up failed with code ${exitCode}`;
  }
  if (status === 'waiting') {
    if (agent && !resumeStartOf(pane))
      return `No session id was recorded for this ${agent.name} conversation`;
    const program = script?.name === 'run' ? 'The run script' : command?.join(' ');
    return `${agent?.name ?? program ?? 'The shell'} is not running, and waits for you`;
  }
  if (error) return `Could not start: ${error}`;
  if (exitCode === 0) return 'Finished';
  const exited = `Exited with code ${exitCode}`;
  if (agent?.failure === 'resume') return `${exited}: ${agent.name} did not resume its conversation`;
  if (agent?.failure === 'wiring')
    return `${exited} as it started: this ${agent.name} may not accept Mullion's wiring`;
  return exited;
}
