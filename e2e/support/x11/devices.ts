import type { Devices } from '../input';
import type { RunTool } from './tools';
import type { Xlib } from './xlib';

const BUTTONS = { left: 1, middle: 2, right: 3, wheelUp: 4, wheelDown: 5 };

/** Names that X spells differently. */
const KEYSYMS: Record<string, string> = {
  Control: 'Control_L',
  Shift: 'Shift_L',
  Alt: 'Alt_L',
  Meta: 'Super_L',
  Enter: 'Return',
  Backspace: 'BackSpace',
  Space: 'space',
  PageUp: 'Prior',
  PageDown: 'Next',
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ContextMenu: 'Menu',
};

export function x11Devices(xlib: Xlib, run: RunTool): Devices {
  return {
    pointer() {
      const { x, y } = xlib.pointer();
      return { x, y };
    },
    moveTo: (point) => xlib.moveTo(point),
    button: (button, down) => xlib.button(BUTTONS[button], down),
    isDown: (button) => (xlib.pointer().mask & (0x80 << BUTTONS[button])) !== 0,
    wheel(direction) {
      for (const down of [true, false])
        xlib.button(direction > 0 ? BUTTONS.wheelDown : BUTTONS.wheelUp, down);
    },
    // A Latin-1 character is its own keysym.
    key: (name, down) => xlib.key(name.length === 1 ? name.charCodeAt(0) : (KEYSYMS[name] ?? name), down),
    type: (text) => void run('xdotool', 'type', '--delay', 4, '--', text),
  };
}
