// The hidden host page. It shows nothing itself: it opens each window, and renders into it.
import './ui/tokens.css';
import './ui/base.css';
import './ui/view-parts.css';
import { keepChildrenOpen } from './host/children';
import { onTerminalsPort } from './host/port';
import { driveTerminals } from './panes/drive-terminals';
import { FrameContent, answerMain } from './shell/FrameContent';
import { drawDragPreviews } from './tabs/drag-preview';
import { connectTerminals } from './terminal';

onTerminalsPort(connectTerminals);
driveTerminals();
drawDragPreviews();
answerMain();
keepChildrenOpen(FrameContent);
