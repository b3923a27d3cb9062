import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFrame } from '../host/frame';
import { dismissNotice, useNotice } from '../host/notices';
import { IconButton } from '../ui/IconButton';

export function NoticeLine(): ReactNode {
  const { id } = useFrame();
  const notice = useNotice((state) => (state.notice?.window === id ? state.notice : null));
  if (!notice) return null;
  return (
    <div className="notice" data-tone={notice.tone} role={notice.tone === 'error' ? 'alert' : 'status'}>
      <span>{notice.text}</span>
      <IconButton icon={X} label="Dismiss" onClick={dismissNotice} />
    </div>
  );
}
