import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  icon: LucideIcon;
  /** The accessible name, and the tooltip unless `title` is given. */
  label: string;
  size?: number;
}

export function IconButton({ icon: Icon, label, size = 14, ...rest }: Props): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon size={size} aria-hidden />
    </button>
  );
}
