import type { Command } from '../../src-main/commands/define';
import { fieldsOf } from '../../src-main/commands/fields';
import { commands } from '../../src-main/commands/registry';
import { surfaceCommands } from '../../src-main/surfaces/commands';
import { toolCommands } from '../../src-main/surfaces/mcp/catalog';
import { describeSettings } from '../../src-main/settings/editing';
import { World } from '../coordination/support';
import { routesOf } from './pages';

/** One line for each thing that a program may rely on. A line that goes is a break; a new one is not. */
export async function promises(): Promise<string[]> {
  const inputsOf = (subject: string, command: Command, name: 'flag' | 'key') =>
    fieldsOf(command).flatMap((field) => {
      const place = name === 'flag' ? (command.positional?.indexOf(field.key) ?? -1) : -1;
      const input = `${subject} ${place < 0 ? field[name] : `argument ${place + 1}`}`;
      return [
        `${input}: ${field.type}`,
        ...(field.required ? [] : [`${input} is optional`]),
        ...(field.choices ?? []).map((choice) => `${input} = ${choice}`),
      ];
    });
  const visible = ([...commands, ...surfaceCommands] as Command[]).filter(({ hidden }) => !hidden);
  return [
    ...visible.flatMap((command) => [
      `command ${command.name}`,
      ...inputsOf(`command ${command.name}`, command, 'flag'),
    ]),
    ...[...toolCommands()].flatMap(([name, command]) => [
      `tool ${name}`,
      ...inputsOf(`tool ${name}`, command, 'key'),
    ]),
    ...routesOf(await new World().store()).map((route) => `route ${route}`),
    ...describeSettings().map(({ key }) => `setting ${key}`),
  ];
}
