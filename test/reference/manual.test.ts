// `npm run test:unit -- reference --update` rewrites the generated parts.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import { parseInput, type Command } from '../../src-main/commands/define';
import { fieldsOf, type Field } from '../../src-main/commands/fields';
import { commands } from '../../src-main/commands/registry';
import { SHORTCUTS } from '../../src-main/shared/shortcuts';
import { parseCommandLine } from '../../src-main/commands/parse-line';
import { surfaceCommands } from '../../src-main/surfaces/commands';
import { toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { describeSettings } from '../../src-main/settings/editing';
import { regenerated } from './pages';

const ALL = [...commands, ...surfaceCommands] as Command[];
const PAGES = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heads, heads.map(() => '-'), ...rows].map(line).join('\n');
}

async function expectCurrent(page: string, text: string) {
  await expect(await regenerated(page, text)).toMatchFileSnapshot(resolve(page));
}

function synopsis(command: Command): string {
  const { positional = [], trailing } = command;
  const rank = ({ key }: Field) =>
    key === trailing ? 99 : positional.includes(key) ? positional.indexOf(key) : 50;
  const words = fieldsOf(command)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ key, flag, type, choices, required, fallback }) => {
      const value = choices?.join('|') ?? flag.slice(2).toUpperCase() + (type === 'list' ? '…' : '');
      const asFlag =
        type === 'boolean'
          ? flag + (fallback === true ? '=false' : '')
          : `${flag} ${type === 'number' ? 'N' : value}`;
      const word = key === trailing ? `-- ${value}` : positional.includes(key) ? value : asFlag;
      return required ? word : `[${word}]`;
    });
  return [command.name.replaceAll('.', ' '), ...words].join(' ');
}

test('docs/commands.md has the commands of today', async () => {
  const tools = new Map([...toolCommands()].map(([tool, command]) => [command, tool]));
  const rows = ALL.filter(({ hidden }) => !hidden).map((command) => [
    `\`${synopsis(command)}\``,
    command.summary,
    command.place === 'app' ? 'yes' : '',
    command.grant,
    tools.has(command) ? `\`${tools.get(command)}\`` : '',
  ]);
  await expectCurrent('docs/commands.md', table(['Command', 'Does', 'App', 'Grant', 'MCP tool'], rows));
});

test('docs/settings.md has the settings and shortcuts of today', async () => {
  const settings = describeSettings().map(({ key, fallback, description }) => [
    `\`${key}\``,
    `\`${JSON.stringify(fallback)}\``,
    description,
  ]);
  const keys = Object.entries(SHORTCUTS).map(([name, { key, title }]) => [
    title,
    `\`${key}\``,
    `\`${name}\``,
  ]);
  const text = [
    table(['Setting', 'Default', 'Meaning'], settings),
    '## Shortcuts',
    table(['Action', 'Key', 'Name'], keys),
  ];
  await expectCurrent('docs/settings.md', text.join('\n\n'));
});

test('each command line that the manual shows is one that the CLI accepts', () => {
  const blocks = PAGES.flatMap((page) => readFileSync(page, 'utf8').match(/(?<=```sh\n)[^]*?(?=```)/g) ?? []);
  const lines = blocks.flatMap(
    (block) => block.replaceAll('\\\n', ' ').match(/(?<=^|&& |\$\()mullion [^\n)]*/gm) ?? [],
  );
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    const tokens = parse(line, (name) => `$${name}`);
    const end = tokens.findIndex((token) => typeof token !== 'string');
    const words = (tokens.slice(1, end < 0 ? undefined : end) as string[]).filter(
      (word) => word !== '--json',
    );
    expect(() => {
      const { command, input } = parseCommandLine(ALL, words, '');
      parseInput(command, input);
    }, line).not.toThrow();
  }
});

test('each link in the manual leads to a file, and to a heading in it', () => {
  const anchors = (file: string) =>
    readFileSync(file, 'utf8')
      .match(/(?<=^#+ ).*/gm)
      ?.map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, path, anchor]) => {
        const file = path ? join(dirname(page), path) : page;
        return existsSync(file) && (!anchor || anchors(file)?.includes(anchor)) ? [] : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
