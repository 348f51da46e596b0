import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storePath } from '../../store/database.ts';

/** Electron's own files lie beside the store. */
export function makeDesktopFolder(): string {
  const folder = join(dirname(storePath()), 'desktop');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
