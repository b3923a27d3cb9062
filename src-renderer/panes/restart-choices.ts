import type { InputOf } from '../../src-main/commands/registry';
import { resumeStartOf, wasCutOff } from '../../src-main/model/resuming';
import type { Pane, PaneSpec } from '../../src-main/model/state';

export interface RestartChoice {
  label: string;
  flags: Omit<InputOf<'pane.restart'>, 'id'>;
}

const RESUME: RestartChoice = { label: 'Resume', flags: { resume: true } };
const CHOOSE: RestartChoice = { label: 'Choose a conversation', flags: { choose: true } };
const FRESH: RestartChoice = { label: 'Start afresh', flags: { fresh: true } };
const RESTART: RestartChoice = { label: 'Restart', flags: {} };

export function resumeChoicesOf(spec: PaneSpec): [RestartChoice, RestartChoice] {
  return [resumeStartOf(spec) ? RESUME : CHOOSE, FRESH];
}

/** The ways to restart an ended pane. Enter picks the first. Only "Start afresh" sends a first prompt again. */
export function restartChoicesOf(pane: Pane): [RestartChoice, ...RestartChoice[]] {
  const { resume, agent } = pane;
  if (!resume) return [RESTART];
  if (wasCutOff(pane)) return resumeChoicesOf(pane);
  if (!agent) return [RESUME, FRESH];
  const mayHaveConversation =
    agent.hasFirstPrompt && (agent.start !== 'fresh' || !(agent.failure ?? pane.error));
  const first = agent.session ? RESUME : mayHaveConversation ? CHOOSE : RESTART;
  const unwired = { label: 'Start without wiring', flags: { ...first.flags, wiring: false } };
  if (agent.failure === 'resume') return [CHOOSE, FRESH, unwired];
  const choices: [RestartChoice, ...RestartChoice[]] = first === RESTART ? [first] : [first, FRESH];
  return agent.failure === 'wiring' ? [...choices, unwired] : choices;
}
