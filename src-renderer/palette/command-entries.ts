// Registry commands as entries: each asks for what it requires, then offers the rest.
import { Play, Square, SquareCheck, TextCursorInput } from 'lucide-react';
import type { Field } from '../../src-main/commands/fields';
import type { PaletteCommand } from '../../src-main/commands/app/palette';
import { namedTaskOf } from '../../src-main/model/tasks';
import { isRemote } from '../../src-main/shared/is-remote';
import { joinWords } from '../../src-main/shared/shell-words';
import { run } from '../host/commands';
import { sharedState } from '../host/shared-state';
import { argumentPage } from './argument-page';
import type { ActiveContext } from './active-context';
import type { PaletteEntry, ChoiceResult, PalettePage } from './page';

type Values = Record<string, unknown>;

/** Focus always follows what the operator does, and a stream that never ends cannot be shown. */
const NOT_ASKED: Field['argument'][] = ['focus', 'follow'];

const sentence = (words: string): string =>
  words.charAt(0).toUpperCase() + words.slice(1).replaceAll('-', ' ');
const titleOf = ({ name }: PaletteCommand): string => sentence(name.replace('.', ': ').replaceAll('.', ' '));
const shown = (value: unknown): string =>
  Array.isArray(value) ? joinWords(value as string[]) : String(value);

class Form {
  private readonly title: string;
  private readonly options: Field[];

  constructor(
    private readonly command: PaletteCommand,
    private readonly here: ActiveContext,
  ) {
    this.title = titleOf(command);
    this.options = command.fields.filter(
      ({ required, argument }) => !required && !NOT_ASKED.includes(argument),
    );
  }

  next(values: Values, signal: AbortSignal): ChoiceResult | Promise<ChoiceResult> {
    const missing = this.command.fields.find(({ required, key }) => required && !(key in values));
    if (missing) return this.ask(missing, values);
    return this.options.length > 0 ? this.review(values) : this.run(values, signal);
  }

  private ask(field: Field, values: Values): PalettePage {
    const answer = (value: unknown, signal: AbortSignal): ChoiceResult | Promise<ChoiceResult> =>
      this.next({ ...values, [field.key]: value }, signal);
    return { ...argumentPage(field, this.here, answer), title: this.title };
  }

  private review(values: Values): PalettePage {
    const go: PaletteEntry = {
      key: 'run',
      title: 'Run',
      detail: this.command.summary,
      icon: Play,
      shortcut: 'Enter',
      choose: (signal) => this.run(values, signal),
    };
    const fields = [...this.command.fields.filter(({ required }) => required), ...this.options];
    const entries = [go, ...fields.map((field) => this.option(field, values))];
    return { title: this.title, prompt: 'Run it, or choose an option', entries };
  }

  private option(field: Field, values: Values): PaletteEntry {
    const { key, flag, description: detail } = field;
    const value = values[key] ?? field.fallback ?? undefined;
    const name = sentence(flag.slice(2));
    if (field.type === 'boolean') {
      const choose = (): PalettePage => this.review({ ...values, [key]: !value });
      return {
        key,
        title: name,
        detail,
        icon: value ? SquareCheck : Square,
        kind: value ? 'On' : 'Off',
        choose,
      };
    }
    const title = value === undefined ? `${name}…` : `${name}: ${shown(value)}`;
    return { key, title, detail, icon: TextCursorInput, choose: () => this.ask(field, values) };
  }

  private async run(values: Values, signal: AbortSignal): Promise<ChoiceResult> {
    const { name, fields } = this.command;
    const { cwd, project } = this.here;
    const remote = cwd !== undefined && isRemote(cwd);
    // A remote folder cannot be where the command runs, so it is named wherever one is taken.
    const implied: Values = { focus: true, ...(remote && { cwd, project }) };
    const taken = fields.flatMap(({ key, argument = '' }) =>
      argument in implied ? [[key, implied[argument]] as const] : [],
    );
    const input = { ...Object.fromEntries(taken), ...values };
    const { text } = await run(
      'palette.run',
      { command: name, input, cwd: remote ? undefined : cwd },
      { signal },
    );
    if (text) return { title: this.title, prompt: 'Escape closes this.', output: text };
  }
}

/** A new tab joins the named task that it is opened from, as it does by key. */
function initialValues({ name }: PaletteCommand, { tab }: ActiveContext): Values {
  const task = name === 'tab.new' && namedTaskOf(sharedState(), tab);
  return task ? { task } : {};
}

export async function commandEntries(here: ActiveContext): Promise<PaletteEntry[]> {
  return (await run('palette.commands', {})).map((command) => ({
    key: command.name,
    title: titleOf(command),
    detail: command.summary,
    choose: (signal) => new Form(command, here).next(initialValues(command, here), signal),
  }));
}
