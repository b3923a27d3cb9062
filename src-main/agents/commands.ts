// A pane keeps its command as the preset gave it. These functions derive the command line for each start.
import type { AgentState, PaneSpec } from '../model/state';
import type { WiredAgent } from './adapter';
import { agentOfCommand, wiredAgent } from './index';

type Commands = Pick<PaneSpec, 'command' | 'resume'>;

/** Only presets and layouts set `resume`. A command without it was typed literally, and is not wired. */
export function agentStateOf({ command, resume }: Commands): AgentState | undefined {
  const agent = command && agentOfCommand(command);
  if (!agent || !resume || agentOfCommand(resume) !== agent) return undefined;
  const hasFirstPrompt = command.join('\0') !== withoutResuming(agent, resume).join('\0');
  const {
    id,
    name,
    integration: { chooseCommand },
  } = agent;
  return {
    id,
    name,
    chooseCommand,
    wired: true,
    hasFirstPrompt,
    start: 'fresh',
    session: null,
    prompted: false,
  };
}

/** The command that starts an agent with the preset's options, but no conversation and no prompt. */
function withoutResuming({ integration }: WiredAgent, command: string[]): string[] {
  const { withValue, bare } = integration.resumeFlags;
  const resumes = (word: string, index: number): boolean =>
    bare.includes(word) ||
    withValue.some((flag) => isFlag(word, flag) || (command[index - 1] === flag && !word.startsWith('-')));
  return command.filter((word, index) => !resumes(word, index));
}

const isFlag = (word: string, flag: string): boolean => word === flag || word.startsWith(`${flag}=`);

/** What follows `--` is a prompt, whatever it looks like. */
export function hasFlag(command: string[], flag: string): boolean {
  const found = command.find((word) => word === '--' || isFlag(word, flag));
  return found !== undefined && found !== '--';
}

export function commandToStart(
  agent: WiredAgent,
  { command, resume }: Commands,
  { start, session }: Pick<AgentState, 'start' | 'session'>,
  wiring: string[],
): string[] {
  // After a first prompt's `--` the wiring would be part of the prompt.
  if (start === 'fresh') return (command ?? []).toSpliced(1, 0, ...wiring);
  const resuming = {
    empty: [],
    choose: agent.resumeArguments,
    session: session === null ? agent.resumeArguments : agent.integration.resumeSession(session),
  }[start];
  return [...withoutResuming(agent, resume ?? []), ...resuming, ...wiring];
}

/** No session id is recorded on another host, so there the operator chooses the conversation. */
export function remoteCommandsOf(pane: PaneSpec): Commands {
  const agent = wiredAgent(pane.agent?.id);
  if (!agent) return { command: pane.command, resume: pane.resume };
  const wiring = pane.agent?.wired ? (agent.integration.remoteArguments ?? []) : [];
  const toStart = (start: AgentState['start']): string[] => {
    const withWiring = (args: string[]): string[] =>
      commandToStart(agent, pane, { start, session: null }, args);
    // A flag given twice is an error, or hides the preset's own.
    return withWiring(wiring[0] && hasFlag(withWiring([]), wiring[0]) ? [] : wiring);
  };
  return { command: toStart('fresh'), resume: toStart('choose') };
}
