import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { parseInput } from '../../src-main/commands/define';
import { commands } from '../../src-main/commands/registry';
import { parseCommandLine } from '../../src-main/commands/parse-line';

function inputOf(line: string) {
  const { command, input } = parseCommandLine(commands, parse(line) as string[], '0');
  return parseInput(command, input);
}

test.each([
  ['pane send p -la --enter', { text: '-la', enter: true }],
  ['pane send p -h', { text: '-h' }],
  ['pane send p --enter "--- a heading"', { text: '--- a heading', enter: true }],
  ['pane send p "--force is not needed"', { text: '--force is not needed' }],
  ['pane send p -- --enter', { text: '--enter', enter: false }],
  ['pane send p --enter false', { text: 'false', enter: true }],
  ['pane send p --enter false ls', { text: 'ls', enter: false }],
  ['pane send p ls --enter false', { text: 'ls', enter: false }],
  ['mail send --to bob "- one" --subject -x', { to: ['bob'], body: '- one', subject: '-x' }],
  ['coordination reserve --exclusive false --pattern a', { exclusive: false }],
  ['coordination reserve --exclusive=FALSE --pattern a', { exclusive: false }],
  ['coordination reserve --pattern a --reason --exclusive=false', { reason: '--exclusive=false' }],
  ['tab new --focus -- true --focus=no', { focus: true, command: ['true', '--focus=no'] }],
  ['tab tear-off t --x -50 --y=-10', { x: -50, y: -10 }],
])('reads: %s', (line, input) => expect(inputOf(line)).toMatchObject(input));

test.each([
  ['pane send p --entr', "unknown option '--entr'"],
  ['pane send p ls -e', "unknown option '-e'"],
  ['tab close -x', "unknown option '-x'"],
  ['tab new --focus=maybe', '--focus takes true or false'],
  ['pane read p --lines 0', 'lines: must be above 0'],
  ['pane split p --direction sideways', 'direction: must be one of right, down'],
  ['coordination reserve --pattern a --ttl -5', 'ttl: must be at least 0'],
])('refuses: %s', (line, message) => expect(() => inputOf(line)).toThrow(message));
