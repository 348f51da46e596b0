import type { ReactNode } from 'react';

const CIRCLE = 'M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0Z';

const PATHS = {
  alert: `${CIRCLE}M8 4.75v3.75M8 11.1v.05`,
  back: 'M13 8H3M7 4 3 8l4 4',
  check: 'm3.25 8.5 3 3 6.5-7',
  chevron: 'm6 4 4 4-4 4',
  close: 'm4 4 8 8M12 4l-8 8',
  copy: 'M5.75 5.75h7.5v7.5h-7.5ZM10.25 3.5v-.75h-7.5v7.5h.75',
  download: 'M8 2.5v8M4.75 7.5 8 10.75l3.25-3.25M3 13.25h10',
  edit: 'm10.5 2.75 2.75 2.75-7.75 7.75H2.75V10.5Z',
  failed: `${CIRCLE}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  file: 'M3.75 1.75h5.5l3 3v9.5h-8.5ZM9 2v3h3',
  fleet: 'M2.5 2.75h11v4h-11ZM2.5 9.25h11v4h-11ZM5 4.75h.05M5 11.25h.05',
  folder: 'M1.75 3.25h4.5l1.5 1.75h6.5v7.75H1.75Z',
  history: `${CIRCLE}M8 4.75V8l2.25 1.5`,
  idle: 'M11 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0Z',
  passed: `${CIRCLE}m-8.9.2 1.9 1.9 3.5-4`,
  play: 'M4.75 3v10l8-5Z',
  plus: 'M8 3v10M3 8h10',
  refresh: 'M13.25 8A5.25 5.25 0 1 1 11.6 4.2l1.4 1.3M13.25 2.5v3.25H10',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.25 3.25 3.25 3.25',
  spinner: 'M14.25 8A6.25 6.25 0 1 1 8 1.75',
  stop: 'M4 4h8v8H4Z',
  stopped: `${CIRCLE}M5.5 8h5`,
  trash: 'M2.75 4.25h10.5M6.25 4V2.5h3.5V4M4 4.5l.6 9h6.8l.6-9',
  upload: 'M8 10.75v-8M4.75 5.75 8 2.5l3.25 3.25M3 13.25h10',
  warning: 'M8 2.25 14.25 13.25H1.75ZM8 6.5v2.75M8 11.3v.05',
};

export type IconName = keyof typeof PATHS;

/** One of the shared icons, or a `path` of strokes on a 16 by 16 grid. */
export type IconSource = IconName | { path: string };

type IconProps = ({ name: IconName; path?: never } | { path: string; name?: never }) & { label?: string };

export function Icon({ name, path, label }: IconProps): ReactNode {
  return (
    <svg
      className={name ? `icon icon-${name}` : 'icon'}
      viewBox="0 0 16 16"
      role="img"
      aria-label={label}
      aria-hidden={!label}
    >
      <path d={name ? PATHS[name] : path} />
    </svg>
  );
}
