import { CornerDownLeft } from 'lucide-react';
import type { Field } from '../../src-main/commands/fields';
import type { PaletteCommand } from '../../src-main/commands/app/palette';
import { splitWords } from '../../src-main/shared/shell-words';
import { sharedState } from '../host/shared-state';
import type { Here } from './here';
import type { PaletteEntry, PalettePage } from './page';
import {
  browseEntry,
  folderPage,
  layoutEntries,
  paneEntries,
  presetEntries,
  tabEntries,
  taskEntries,
  windowEntries,
  type Choose,
} from './places';

const ON_THE_DESK = { tab: tabEntries, pane: paneEntries, window: windowEntries, task: taskEntries };

function valueOf({ type }: Field, text: string): unknown {
  if (type === 'list') return splitWords(text);
  if (type !== 'number') return text;
  if (!Number.isFinite(Number(text))) throw new Error(`"${text}" is not a number.`);
  return Number(text);
}

/** What a field names, by the registry's rule that `id` is of the command's own noun. */
function nounOf({ name }: PaletteCommand, { key }: Field): string {
  const [subject = ''] = name.split('.');
  if (key === 'id' || (key === 'name' && subject === 'layout')) return subject;
  return key === 'moveTabsTo' ? 'window' : key;
}

/** Asks for one argument, and offers what is known of its kind. */
export function argumentPage(
  command: PaletteCommand,
  field: Field,
  here: Here,
  choose: Choose<unknown>,
): PalettePage {
  const prompt = field.description.replace(/, after --/, '') || field.key;
  const noun = nounOf(command, field);
  const typed = (text: string): PaletteEntry[] => [
    {
      key: 'typed',
      title: text,
      icon: CornerDownLeft,
      choose: (signal) => choose(valueOf(field, text), signal),
    },
  ];
  if (field.choices) {
    return {
      prompt,
      entries: field.choices.map((title) => ({
        key: title,
        title,
        choose: (signal) => choose(title, signal),
      })),
    };
  }
  switch (noun) {
    case 'tab':
    case 'pane':
    case 'window':
    case 'task': {
      const all = ON_THE_DESK[noun](sharedState(), choose);
      const entries = [
        ...all.filter(({ key }) => key === here[noun]).map((entry) => ({ ...entry, kind: `This ${noun}` })),
        ...all.filter(({ key }) => key !== here[noun]),
      ];
      return {
        prompt: `Which ${noun}?`,
        entries,
        typed: field.key === 'task' ? typed : undefined,
        typedLast: true,
      };
    }
    case 'folder':
    case 'project':
    case 'cwd':
      return folderPage(here.window, choose);
    case 'preset':
      return {
        prompt: 'Which preset?',
        load: () => presetEntries(here.project, ({ id }, signal) => choose(id, signal)),
      };
    case 'layout':
      return {
        prompt,
        load: () => layoutEntries(choose),
        typed,
        typedLast: !/\.(save|import)$/.test(command.name),
      };
    case 'file':
      return {
        prompt,
        typed,
        entries: [browseEntry(here.window, /import|replay/.test(command.name) ? 'file' : 'save', choose)],
      };
    default:
      return { prompt, typed };
  }
}
