import type { ComponentProps, ReactNode } from 'react';
import { Icon, type IconSource } from './icon.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: IconSource;
  look?: 'primary' | 'plain' | 'quiet';
}

/** A button with only an icon is named by its `title`. */
export function Button({ icon, look = 'plain', children, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look}${children ? '' : ' icon-only'}`}
      aria-label={children ? undefined : props.title}
      {...props}
    >
      {icon && <Icon {...(typeof icon === 'string' ? { name: icon } : icon)} />}
      {children}
    </button>
  );
}
