import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import type { Location, StackFrame } from '../../../../shared/stacks.ts';
import type { ProbeContext } from '../runtime.ts';
import { PROBE_PACKAGE, PROBE_SOURCE, probeFolder } from './probe-folder.ts';

export const IMPORT_MACHINERY = '<frozen importlib';

const PROJECT = '<project>';
const INSTALLED = /.*[\\/](?:site|dist)-packages[\\/]([^\\/.]+)/;
const CONSOLE_SCRIPT = /[\\/](?:bin|Scripts)[\\/](?:[^\\/.]+|[^\\/]+\.exe[\\/]__main__\.py)$/;

/**
 * Marks the server's own frames in stacks that Python printed, by the rules that ownership.py applies inside
 * the process. `frames` is innermost first, and so is `entry`, the stack that shows how the server was started.
 */
export function markOwn(context: ProbeContext, frames: Location[], entry: Location[]): StackFrame[] {
  const frameworks: string[] = JSON.parse(
    readFileSync(join(PROBE_SOURCE, PROBE_PACKAGE, 'frameworks.json'), 'utf8'),
  );
  const pathOf = ({ file }: Location): string =>
    existsSync(resolve(context.cwd, file)) ? resolve(context.cwd, file) : file;

  function originOf(frame: Location): string | undefined {
    const file = pathOf(frame);
    const installed = INSTALLED.exec(file)?.[1];
    if (installed) return frameworks.includes(installed) ? undefined : installed;
    const isLauncher = frame.function === '<module>' && CONSOLE_SCRIPT.test(file);
    const isProbe = file.startsWith(probeFolder(context.directory) + sep);
    return isAbsolute(file) && !isLauncher && !isProbe && !isStandardLibrary(file) ? PROJECT : undefined;
  }

  const server = [...frames, ...entry].map(originOf).findLast(Boolean);
  return frames
    .filter(({ file }) => !file.startsWith(IMPORT_MACHINERY))
    .map((frame) => {
      const origin = originOf(frame);
      return { ...frame, file: pathOf(frame), own: origin === PROJECT || (!!origin && origin === server) };
    });
}

function isStandardLibrary(path: string): boolean {
  const folder = dirname(path);
  if (folder === path) return false;
  return ['os.py', 'asyncio'].every((name) => existsSync(join(folder, name))) || isStandardLibrary(folder);
}
