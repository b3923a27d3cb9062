import { AGENTS } from '../../agents';

export interface Preset {
  /** What `--preset` takes. */
  id: string;
  name: string;
  kind: 'agent' | 'custom' | 'shell' | 'script';
  /** Null runs the operator's shell. */
  command: string[] | null;
  /** Runs in place of the command after a reboot. An agent's session id is added to it. */
  resume?: string[];
  /** Arguments that pass a first prompt. `{prompt}` is replaced by it. */
  prompt?: string[];
  /** It asks whether to trust a folder, unless the operator has trusted the project. */
  asksForTrust?: boolean;
  /** What a script does. */
  detail?: string;
}

export const AGENT_PRESETS = AGENTS.map(
  ({ id, name, promptArguments, resumeArguments, integration }): Preset => ({
    id,
    name,
    kind: 'agent',
    command: [id],
    resume: [id, ...resumeArguments],
    prompt: promptArguments,
    asksForTrust: integration?.acceptsTrustSetting,
  }),
);

export const DEFAULT_SHELL: Preset = { id: 'shell', name: 'Shell', kind: 'shell', command: null };

const shell = (id: string, name = id): Preset => ({ id, name, kind: 'shell', command: [id] });

export const SHELLS: Preset[] = [
  ...['bash', 'zsh', 'fish'].map((id) => shell(id)),
  shell('nu', 'Nushell'),
  shell('pwsh', 'PowerShell'),
  ...(process.platform === 'win32'
    ? [shell('powershell', 'Windows PowerShell'), shell('cmd', 'Command Prompt'), shell('wsl', 'WSL')]
    : []),
];
