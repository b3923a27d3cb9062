import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { DomWindow } from '../host/frame';

/**
 * Shows a dialog until it answers, or until its window closes, which gives `dismissed`. It uses its own React root,
 * so that it also works in the quick launcher, which has no `Shell`.
 */
export async function ask<Answer>(
  view: DomWindow,
  dismissed: Answer,
  render: (answer: (value: Answer) => void) => ReactNode,
): Promise<Answer> {
  const container = view.document.body.appendChild(view.document.createElement('section'));
  const root = createRoot(container);
  const value = await new Promise<Answer>((answer) => {
    view.addEventListener('pagehide', () => answer(dismissed), { once: true });
    root.render(render(answer));
  });
  root.unmount();
  container.remove();
  return value;
}
