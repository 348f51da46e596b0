import type { Location } from '../../shared/stacks.ts';
import { baseName } from '../ui/format.ts';

const LIBRARY_ROOT = /^.*\/(?:node_modules|site-packages|dist-packages|lib\/python[\d.]+|pkg\/mod)\//;

/** A path as its author knows it: from its package, or else from the first of `folders` that holds it. */
export function shortPath(file: string, folders: (string | undefined)[]): string {
  const path = withSlashes(file);
  if (LIBRARY_ROOT.test(path)) return path.replace(LIBRARY_ROOT, '');
  const roots = folders.flatMap((folder) => (folder ? [withSlashes(folder).replace(/\/?$/, '/')] : []));
  return path.slice(roots.find((root) => path.startsWith(root))?.length);
}

export function folderOf(file: string): string {
  return withSlashes(file).replace(/[^/]*$/, '');
}

export function shortPlace({ file, line }: Location): string {
  return `${baseName(file)}:${line}`;
}

function withSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
