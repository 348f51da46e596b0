import type { ReactNode } from 'react';
import { Icon } from './icon.tsx';

interface PlaceholderProps {
  title: string;
  busy?: boolean;
  children?: ReactNode;
}

/** What a screen shows while it is empty or waiting. */
export function Placeholder({ title, busy, children }: PlaceholderProps): ReactNode {
  return (
    <div className="placeholder" role="status">
      <h2>
        {busy && <Icon name="spinner" />}
        {title}
      </h2>
      {children}
    </div>
  );
}
