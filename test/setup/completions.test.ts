import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { afterAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { completionScript, completionsCommand } from '../../src-main/commands/app/completions';
import { cliCommand } from '../../src-main/commands/define';
import { commands as registry } from '../../src-main/commands/registry';

const awkward = `The pane's "name": $(touch injected) \`touch injected\` \\ \u2019.`;
const define = (name, shape, more = {}) =>
  cliCommand({ name, summary: awkward, grant: 'read', input: z.object(shape), run: () => null, ...more });
const commands: any[] = [
  define('pane.split', { id: z.string(), direction: z.enum(['right', 'down']) }, { positional: ['id'] }),
  define('pane.send', { enter: z.boolean().describe(awkward), cwd: z.string() }),
  define('pane.secret', {}, { hidden: true }),
  completionsCommand(() => commands),
];

const folder = mkdtempSync(join(tmpdir(), 'mullion-completions-'));
writeFileSync(join(folder, 'notes.txt'), '');
afterAll(() => rmSync(folder, { recursive: true }));

/** How to ask each real shell for the completions of $LINE. Bash and zsh are handed the line already split. */
const drivers = {
  bash: (script) => [
    'bash',
    '-c',
    `${script}
    read -ra COMP_WORDS <<< "$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$(( \${#COMP_WORDS[@]} - 1 ))
    _mullion mullion "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ],
  zsh: (script) => [
    'zsh',
    '-fc',
    `compdef() {}; _files() {}; _describe() { print -rl -- \${(M)\${(P)2}:#$PREFIX*} }
    ${script}
    words=("\${(@s: :)LINE}"); CURRENT=$#words; PREFIX=$words[-1]; _mullion`,
  ],
  fish: (script) => ['fish', '--no-config', '-c', `function mullion; end\n${script}\ncomplete -C $LINE`],
  powershell: (script) => [
    'pwsh',
    '-NoProfile',
    '-Command',
    `${script}\n(TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.ListItemText`,
  ],
};

function complete(shell, line, list = commands) {
  const [file, ...args] = drivers[shell](completionScript(shell, list));
  const env = { ...process.env, LINE: line, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const lines = execFileSync(file, args, { cwd: folder, env, encoding: 'utf8' }).split(/\r?\n/);
  // Shells differ in who falls back on file names, so those are left out.
  return lines
    .map((entry) => entry.split(/[\t:]/)[0])
    .filter((word) => word && word !== 'notes.txt')
    .sort();
}

// Debian has no PowerShell, and Windows has none of the others.
const shells = [
  ...(process.platform === 'linux' ? ['bash', 'zsh', 'fish'] : []),
  ...(which.sync('pwsh', { nothrow: true }) ? ['powershell'] : []),
];

describe.each(shells)('%s', (shell) => {
  test.each([
    ['mullion ', ['completions', 'pane']],
    ['mullion pane s', ['send', 'split']],
    ['mullion --json pane sp', ['split']],
    ['mullion pane split p1 --', ['--direction', '--help', '--json']],
    ['mullion pane split p1 --direction ', ['down', 'right']],
    ['mullion pane send --enter --c', ['--cwd']],
    ['mullion pane send --cwd ', []],
    ['mullion pane split p1 -- vim --d', []],
    ['mullion completions ', ['bash', 'fish', 'powershell', 'zsh']],
  ])('%s', (line, expected) => expect(complete(shell, line)).toEqual(expected));

  test('offers every noun of the real registry', () => {
    const nouns = new Set(registry.filter(({ hidden }) => !hidden).map(({ name }) => name.split('.')[0]));
    expect(complete(shell, 'mullion ', [...registry])).toEqual([...nouns].sort());
  });
});
