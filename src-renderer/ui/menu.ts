import type { MenuItem } from '../../src-main/commands/app-context';
import type { Point } from '../../src-main/model/geometry';
import type { WindowId } from '../../src-main/model/state';
import { attempt } from '../host/commands';

export const SEPARATOR = {};

export interface MenuChoice extends Omit<MenuItem, 'id' | 'children'> {
  act?(): unknown;
  children?: MenuChoice[];
}

/** Shows a native menu, which may reach past the window's edge, and does what is chosen. */
export async function showMenu(window: WindowId, choices: MenuChoice[], at?: Point): Promise<void> {
  const all: MenuChoice[] = [];
  const itemOf = (choice: MenuChoice): MenuItem => {
    const { label, key, enabled, children } = choice;
    return { id: String(all.push(choice) - 1), label, key, enabled, children: children?.map(itemOf) };
  };
  const corner = at && { x: Math.round(at.x), y: Math.round(at.y) };
  const answer = await attempt('ui.menu', { window, items: choices.map(itemOf), at: corner });
  if (answer?.chosen) all[Number(answer.chosen)]?.act?.();
}

export function pointBelow(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom };
}
