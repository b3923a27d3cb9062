import { agentOfCommand } from '../../agents';
import { isRemote } from '../../shared/is-remote';
import { MullionError, messageOf } from '../../shared/errors';
import type { Environment } from '../../shared/environment';
import { findProgram, type LaunchOptions } from '../programs';
import type { Settings } from '../../settings/schema';
import { AGENT_PRESETS, DEFAULT_SHELL, SHELLS, type Preset } from './preset';
import { makeTargets, packageScripts } from './scripts';

export type { Preset };

export interface Presets {
  presets: Preset[];
  /** Why some of the project's scripts are missing. */
  problems: string[];
}

const sameName = (a: string, b: string): boolean =>
  a.trim().localeCompare(b.trim(), 'en', { sensitivity: 'accent' }) === 0;
const isNamed = (word: string) => (preset: Preset) =>
  sameName(preset.id, word) || sameName(preset.name, word);

/** A preset that runs a known agent defaults to that agent's resume and prompt arguments. */
function customPreset(own: Settings['presets'][number]): Preset {
  const agent = agentOfCommand(own.command);
  const defaults = agent && {
    resume: [...own.command, ...agent.resumeArguments],
    prompt: agent.promptArguments,
    asksForTrust: agent.integration.acceptsTrustSetting,
  };
  return { ...defaults, ...own, id: own.name, kind: 'custom' };
}

/** Every preset for a folder. A custom preset replaces the built-in one of the same name. */
export function presetsFor(folder: string | null, own: Settings['presets'], env: Environment): Presets {
  const custom = own.map(customPreset);
  const remote = folder !== null && isRemote(folder);
  const installed = ({ id }: Preset): boolean => findProgram(id, env) !== null;
  // We cannot know what another host has installed, so every agent is offered.
  const found = remote
    ? [...AGENT_PRESETS, DEFAULT_SHELL]
    : [...AGENT_PRESETS.filter(installed), DEFAULT_SHELL, ...SHELLS.filter(installed)];
  const presets = [...custom, ...found.filter((preset) => !custom.some(({ name }) => isNamed(name)(preset)))];
  const problems: string[] = [];
  if (folder === null || remote) return { presets, problems };
  const scripts = [packageScripts, makeTargets].flatMap((scriptsIn) => {
    try {
      return scriptsIn(folder);
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  });
  return { presets: [...presets, ...scripts], problems };
}

export function presetNamed(word: string, { presets, problems }: Presets): Preset {
  const preset = presets.find(({ id }) => id === word) ?? presets.find(isNamed(word));
  if (preset) return preset;
  const builtIn = [...AGENT_PRESETS, ...SHELLS].find(isNamed(word));
  const replacement = builtIn && presets.find(({ name }) => isNamed(name)(builtIn));
  if (replacement) return replacement;
  if (builtIn) {
    throw new MullionError(
      'no-such-program',
      `${builtIn.name} is not installed: "${builtIn.id}" is not on the PATH. Install it, or add a preset with its full path in Settings.`,
    );
  }
  const advice = `There is no preset named "${word}". See them with: mullion preset list`;
  throw new MullionError('unknown-preset', [advice, ...problems].join('\n'));
}

export function launchOptionsOf(preset: Preset, prompt?: string): Omit<LaunchOptions, 'cwd'> {
  const { resume } = preset;
  if (prompt === undefined) return { command: preset.command, resume };
  if (!preset.command || !preset.prompt) {
    throw new MullionError('usage', `${preset.name} takes no first prompt. Start it, and type there.`);
  }
  if (!preset.prompt.some((word) => word.includes('{prompt}'))) {
    throw new MullionError(
      'usage',
      `The "prompt" of the preset ${preset.name} has no {prompt}. Add it in the settings file.`,
    );
  }
  const promptArgs = preset.prompt.map((word) => word.replaceAll('{prompt}', () => prompt));
  return { command: [...preset.command, ...promptArgs], resume };
}
