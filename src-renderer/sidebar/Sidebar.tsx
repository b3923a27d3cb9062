import { Plus, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { SIDEBAR } from '../../src-main/model/chrome';
import { tasksByUrgency } from '../../src-main/model/task-status';
import { attempt } from '../host/commands';
import { useFrame } from '../host/frame';
import { useSharedState } from '../host/shared-state';
import { focusContent, openView } from '../shell/actions';
import { IconButton } from '../ui/IconButton';
import { SidebarRow } from './SidebarRow';
import './sidebar.css';

/** The tasks of every project, beside a window's terminals. */
export function Sidebar(): ReactNode {
  const { id: window } = useFrame();
  const tasks = useSharedState(useShallow(tasksByUrgency));
  const hasSeveralProjects = new Set(tasks.map(({ project }) => project)).size > 1;
  const showLauncher = (): void => void openView('launcher', window);

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const links = [...event.currentTarget.querySelectorAll<HTMLElement>('.sidebar-link')];
    const at = links.findIndex((link) => link.closest('li')?.contains(event.target as Node));
    const to = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
    if (to !== undefined) links.at(to % links.length)?.focus();
    else if (event.key === 'Escape') focusContent(window);
    else return;
    event.preventDefault();
  };

  return (
    <nav
      className="sidebar"
      aria-label="All tasks"
      style={{ width: `min(${SIDEBAR.width}px, ${SIDEBAR.maxShare * 100}%)` }}
      onKeyDown={onKeyDown}
      // A click here must not take focus from the pane.
      onMouseDown={(event) => event.preventDefault()}
    >
      <header>
        <h2>Tasks</h2>
        <IconButton icon={Plus} label="New task" onClick={showLauncher} />
        <IconButton
          icon={X}
          label="Hide the sidebar"
          onClick={() => {
            focusContent(window);
            void attempt('window.sidebar', { id: window, hide: true });
          }}
        />
      </header>
      {tasks.length === 0 ? (
        <p className="empty">
          No task is open.
          <button type="button" className="button" onClick={showLauncher}>
            Start a task
          </button>
        </p>
      ) : (
        <ul>
          {tasks.map((task) => (
            <SidebarRow key={task.id} task={task} showsProject={hasSeveralProjects} />
          ))}
        </ul>
      )}
    </nav>
  );
}
