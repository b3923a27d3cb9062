// The hidden host page. It shows nothing itself: it opens each window, and renders into it.
import './ui/tokens.css';
import './ui/base.css';
import './ui/view-parts.css';
import { syncChildWindows } from './host/child-windows';
import { onTerminalsPort } from './host/port';
import { syncTerminals } from './panes/sync-terminals';
import { startOverview } from './reservations/overview';
import { FrameContent, handleWindowRequests } from './shell/FrameContent';
import { drawDragPreviews } from './tabs/drag-preview';
import { connectTerminals } from './terminal';

onTerminalsPort(connectTerminals);
syncTerminals();
drawDragPreviews();
handleWindowRequests();
startOverview();
syncChildWindows(FrameContent);
