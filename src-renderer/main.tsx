// The hidden host page. It shows nothing itself: it opens each window, and renders into it.
import './ui/tokens.css';
import './ui/base.css';
import './ui/view-parts.css';
import { followApprovals } from './approvals/ApprovalPrompt';
import { syncChildWindows } from './host/child-windows';
import { onTerminalsPort } from './host/port';
import { useSharedState } from './host/shared-state';
import { preloadAdjacentTabs } from './panes/preload';
import { syncTerminals } from './panes/sync-terminals';
import { followOverview } from './reservations/overview';
import { FrameContent, handleWindowRequests } from './shell/FrameContent';
import { drawDragPreviews } from './tabs/drag-preview';
import { connectTerminals } from './terminal';

/** The streams make main load every command and start a worker, which must not delay the first window. */
const STREAMS_AFTER_MS = 500;

onTerminalsPort(connectTerminals);
syncTerminals();
preloadAdjacentTabs();
drawDragPreviews();
handleWindowRequests();
syncChildWindows(FrameContent);

// A call made before main's first state would be dropped: the port is not connected yet.
const unsubscribe = useSharedState.subscribe(() => {
  unsubscribe();
  for (const start of [followOverview, followApprovals]) setTimeout(start, STREAMS_AFTER_MS);
});
