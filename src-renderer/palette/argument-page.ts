import { CornerDownLeft } from 'lucide-react';
import type { Field } from '../../src-main/commands/fields';
import { splitWords } from '../../src-main/shared/shell-words';
import { sharedState } from '../host/shared-state';
import type { ActiveContext } from './active-context';
import { applicationEntries, foreignWindowEntries } from './foreign-entries';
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
  type OnChoose,
} from './entries';

const ENTRIES_OF = { tab: tabEntries, pane: paneEntries, window: windowEntries, task: taskEntries };

function valueOf({ type }: Field, text: string): unknown {
  if (type === 'list') return splitWords(text);
  if (type !== 'number') return text;
  if (!Number.isFinite(Number(text))) throw new Error(`"${text}" is not a number.`);
  return Number(text);
}

/** Asks for one argument, and offers what is known of its kind. */
export function argumentPage(field: Field, here: ActiveContext, choose: OnChoose<unknown>): PalettePage {
  const prompt = field.description || field.key;
  const { argument: noun } = field;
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
      const all = ENTRIES_OF[noun](sharedState(), choose);
      const entries = [
        ...all.filter(({ key }) => key === here[noun]).map((entry) => ({ ...entry, kind: `This ${noun}` })),
        ...all.filter(({ key }) => key !== here[noun]),
      ];
      return {
        prompt: `Which ${noun}?`,
        entries,
        typed: noun === 'task' ? typed : undefined,
        typedLast: true,
      };
    }
    case 'folder':
    case 'project':
    case 'cwd':
      return folderPage(here.window, choose);
    case 'other-window':
      return { prompt: 'Which window?', entries: foreignWindowEntries(sharedState(), choose) };
    case 'app':
      return {
        prompt: 'Which application?',
        load: () => applicationEntries(({ id }, signal) => choose(id, signal)),
      };
    case 'preset':
      return {
        prompt: 'Which preset?',
        load: () => presetEntries(here.project, ({ id }, signal) => choose(id, signal)),
      };
    case 'layout':
    case 'new-layout':
      return {
        prompt,
        load: () => layoutEntries(choose),
        typed,
        typedLast: noun === 'layout',
      };
    case 'file':
    case 'new-file':
      return {
        prompt,
        typed,
        entries: [browseEntry(here.window, noun === 'file' ? 'file' : 'save', choose)],
      };
    default:
      return { prompt, typed };
  }
}
