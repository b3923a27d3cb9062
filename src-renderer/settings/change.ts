import { attempt } from '../host/commands';

/** Undefined resets the setting to its default. Resolves to whether the change was accepted. */
export async function changeSetting(key: string, value: unknown): Promise<boolean> {
  const done = await (value === undefined
    ? attempt('settings.reset', { key })
    : attempt('settings.set', { key, value: JSON.stringify(value) }));
  return done !== undefined;
}
