import type { InputOf } from '../../src-main/commands/registry';
import { resumeStartOf } from '../../src-main/model/resuming';
import type { Pane } from '../../src-main/model/state';

export interface RestartChoice {
  label: string;
  flags: Omit<InputOf<'pane.restart'>, 'id'>;
}

const CHOOSE: RestartChoice = { label: 'Choose a conversation', flags: { choose: true } };
const FRESH: RestartChoice = { label: 'Start afresh', flags: { fresh: true } };
const RESTART: RestartChoice = { label: 'Restart', flags: {} };

/** The ways to restart an ended pane. Enter picks the first. */
export function restartChoicesOf(pane: Pane): [RestartChoice, ...RestartChoice[]] {
  const { status, resume, agent } = pane;
  if (status === 'waiting' && resume) {
    return [resumeStartOf(pane) ? { label: 'Resume', flags: {} } : CHOOSE, FRESH];
  }
  const resumes = agent?.session ? { resume: true } : {};
  const unwired = { label: 'Start without wiring', flags: { ...resumes, wiring: false } };
  if (agent?.failure === 'wiring') return [RESTART, unwired];
  if (agent?.failure === 'resume') return [CHOOSE, FRESH, unwired];
  return agent?.session ? [{ label: 'Resume', flags: resumes }, FRESH] : [RESTART];
}
