// The command line that opens a file in the operator's editor. No shell reads it, and the file is only ever an argument.
import { win32 } from 'node:path';
import type { Environment } from '../shared/environment';
import { splitWords } from '../shared/shell-words';
import { findProgram } from './programs';

export interface FileLocation {
  /** Absolute, so that no editor can take it for an option. */
  path: string;
  line?: number;
  column?: number;
}

export interface EditorCommand {
  command: string[];
  /** False for an editor that has a window of its own. */
  needsTerminal: boolean;
}

const PLACEHOLDER = /\{(path|line|column)\}/g;
const DEFAULT_EDITORS = ['nano', 'vim', 'edit.exe', 'notepad.exe'];
const LINE_FIRST = ['+{line}', '{path}'];
const SUFFIXED = ['{path}:{line}:{column}'];

/** How each editor is told a position. */
const KNOWN_EDITORS: [names: string, args: string[], runsIn: 'terminal' | 'window'][] = [
  ['vim nvim', ['+call cursor({line},{column})', '{path}'], 'terminal'],
  ['vi view joe mcedit ne mg', LINE_FIRST, 'terminal'],
  ['nano pico', ['+{line},{column}', '{path}'], 'terminal'],
  ['emacs emacsclient kak micro', ['+{line}:{column}', '{path}'], 'terminal'],
  ['hx helix', SUFFIXED, 'terminal'],
  ['code code-insiders code-oss codium cursor windsurf', ['--goto', ...SUFFIXED], 'window'],
  ['zed zeditor subl sublime_text', SUFFIXED, 'window'],
  [
    'idea idea64 pycharm webstorm goland clion rider rustrover phpstorm rubymine kate kwrite geany',
    ['--line', '{line}', '--column', '{column}', '{path}'],
    'window',
  ],
  ['gvim gedit gnome-text-editor xed pluma', LINE_FIRST, 'window'],
  ['notepad++', ['-n{line}', '-c{column}', '{path}'], 'window'],
  ['notepad mousepad', ['{path}'], 'window'],
];

/** The `editor` setting, or else VISUAL, EDITOR, or a common editor that is installed. */
export function chosenEditor(setting: string[] | null, env: Environment): string[] {
  const words = setting ?? splitWords(env.VISUAL || env.EDITOR || '');
  return words.length > 0 ? words : [DEFAULT_EDITORS.find((name) => findProgram(name, env)) ?? 'vi'];
}

export function editorCommand([program = '', ...given]: string[], location: FileLocation): EditorCommand {
  const name = win32.basename(program.toLowerCase()).replace(/\.(exe|cmd|bat|sh)$/, '');
  const [, positionArgs, runsIn] = KNOWN_EDITORS.find(([names]) => names.split(' ').includes(name)) ?? [];
  const usual = (location.line && positionArgs) || ['{path}'];
  const args = given.some((word) => word.includes('{path}')) ? given : [...given, ...usual];
  const fill = (word: string): string =>
    word.replace(PLACEHOLDER, (_, key: keyof FileLocation) => String(location[key] ?? 1));
  return { command: [program, ...args.map(fill)], needsTerminal: runsIn !== 'window' };
}

/** The local setting may name a program that the host lacks, so the host's own variables choose. */
export function remoteEditorCommand({ path, line = 1 }: FileLocation): string[] {
  return ['sh', '-c', 'exec ${VISUAL:-${EDITOR:-vi}} "$@"', 'sh', `+${line}`, path];
}
