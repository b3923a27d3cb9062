import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { fieldsOf } from '../../src-main/commands/fields';
import { toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { INTERLOCK_TOOLS, INTERMUTE_ROUTES } from './promised';
import { regenerated, routesOf } from '../reference/pages';
import { World } from './support';

test("no route or tool that intermute's clients call has disappeared", async () => {
  expect(routesOf(await new World().store())).toEqual(expect.arrayContaining(INTERMUTE_ROUTES));
  expect([...toolCommands().keys()]).toEqual(expect.arrayContaining(INTERLOCK_TOOLS));
});

test('docs/http.md lists exactly the routes that are served', async () => {
  const listed = readFileSync('docs/http.md', 'utf8').match(/(?<=^\| `)[A-Z]+ \/[^`]*/gm);
  expect(listed?.sort()).toEqual(routesOf(await new World().store()).sort());
});

test('docs/mcp.md has the tools of today', async () => {
  const rows = [...toolCommands()]
    .filter(
      ([name]) => INTERLOCK_TOOLS.includes(name) || /^(coordination|identity|mail|contacts)_/.test(name),
    )
    .map(([name, command]) => {
      const inputs = fieldsOf(command).map(({ key, required }) => `\`${key}${required ? '' : '?'}\``);
      return `| \`${name}\` | ${inputs.join(', ')} | ${command.summary} |`;
    });
  const table = ['| Tool | Arguments | Does |', '| - | - | - |', ...rows].join('\n');
  await expect(await regenerated('docs/mcp.md', table)).toMatchFileSnapshot(resolve('docs/mcp.md'));
});
