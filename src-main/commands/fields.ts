import { z } from 'zod';
import type { Command } from './define';

/**
 * What an argument names, which tells the palette what to offer and the CLI how to read it. `text` is prose or
 * keystrokes, and may start with a dash. The palette always passes `focus`, and never `follow`.
 */
export type ArgumentKind =
  | ('window' | 'tab' | 'pane' | 'task' | 'preset' | 'layout' | 'new-layout')
  | ('project' | 'cwd' | 'folder' | 'file' | 'new-file')
  | ('other-window' | 'app')
  | ('text' | 'focus' | 'follow');

declare module 'zod' {
  interface GlobalMeta {
    argument?: ArgumentKind;
  }
}

export const nameArgument = (argument: ArgumentKind): z.ZodString =>
  z.string().trim().min(1).meta({ argument });
/** Spaces at its ends may be part of it. */
export const pathArgument = (argument: ArgumentKind): z.ZodString => z.string().min(1).meta({ argument });
export const freeText = z.string().meta({ argument: 'text' });

/** One input of a command, as a flag, a prompt or a row of the reference describes it. */
export interface Field {
  key: string;
  flag: string;
  type: 'string' | 'number' | 'boolean' | 'list';
  argument?: ArgumentKind;
  description: string;
  required: boolean;
  choices?: string[];
  fallback?: unknown;
}

const TYPES: Record<string, Field['type']> = {
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  array: 'list',
};

export function fieldsOf(command: Command): Field[] {
  const schema = z.toJSONSchema(command.input, { io: 'input', unrepresentable: 'any' });
  return Object.entries(schema.properties ?? {}).map(([key, value]) => {
    const property = typeof value === 'boolean' ? {} : value;
    return {
      key,
      flag: `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll('_', '-')}`,
      type: TYPES[String(property.type)] ?? 'string',
      argument: property.argument as ArgumentKind | undefined,
      description: property.description ?? '',
      required: schema.required?.includes(key) ?? false,
      choices: property.enum?.map(String),
      fallback: property.default,
    };
  });
}
