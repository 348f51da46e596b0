import { existsSync, type Stats } from 'node:fs';
import { relative, resolve } from 'node:path';
import { watch } from 'chokidar';
import type { WatchEvent } from '../../../shared/api/check.ts';
import { badUsage, messageOf, WorkbenchError } from '../../../shared/errors.ts';
import { Edits } from './edits.ts';
import type { CallContext } from './handlers/handlers.ts';
import { isSourceFile, isSourceFolder, sourceFolder } from './source-files.ts';

/** Each watched file or folder costs a handle, and each other entry a look. */
const MOST = { watched: 4_000, seen: 40_000 };
/** One save or build changes several files. */
const QUIET_MS = 200;

export interface LatestRun {
  number: number;
  /** As `Date.now()`, and infinity while it goes on. */
  endedAt: number;
}

interface WatchedServer {
  command: string[];
  cwd: string;
  latestRun(): LatestRun | undefined;
}

/** Tells of each edit to the server's source, until it is aborted. */
export async function watchSource(
  { command, cwd, latestRun }: WatchedServer,
  { signal, emit }: CallContext<WatchEvent>,
): Promise<void> {
  const folder = sourceFolder(command, cwd);
  if (!existsSync(folder)) throw badUsage(`There is no folder ${folder}.`, 'Set Folder under Options.');
  if (signal.aborted) return;
  const paths = { seen: new Set<string>(), watched: new Set<string>() };
  const edits = new Edits();
  let files = 0;
  let ready = false;
  let quiet: NodeJS.Timeout | undefined;
  let fail: (error: unknown) => void;

  function ignored(given: string, stats?: Stats): boolean {
    const path = resolve(given);
    if (!stats || path === folder || paths.watched.has(path)) return false;
    if (!ready) paths.seen.add(path);
    if (paths.seen.size > MOST.seen || paths.watched.size >= MOST.watched) {
      if (!ready) fail(tooLarge(folder));
      return true;
    }
    const isSource = stats.isDirectory() ? isSourceFolder(path) : isSourceFile(path);
    if (isSource) paths.watched.add(path);
    return !isSource;
  }

  function onWrite(file: string, stats?: Stats): void {
    // By the file's own clock, since the news of a server's last write can come after it has ended.
    const run = latestRun();
    const during = run && Math.floor(stats?.ctimeMs ?? Date.now()) <= run.endedAt ? run.number : undefined;
    if (!edits.isEdit(file, during)) return;
    clearTimeout(quiet);
    quiet = setTimeout(() => emit({ changed: relative(folder, file) }), QUIET_MS);
  }

  const ended = new Promise<void>((done, reject) => {
    fail = reject;
    signal.addEventListener('abort', () => done(), { once: true });
  });
  const watcher = watch(folder, { ignored, followSymlinks: false, ignorePermissionErrors: true })
    .on('add', (file, stats) => {
      if (ready) return onWrite(file, stats);
      files += 1;
      edits.found(file);
    })
    .on('change', onWrite)
    .on('ready', () => {
      ready = true;
      emit({ watching: { folder, files } });
    })
    .on('error', (error) => fail(badUsage(`${folder} cannot be watched: ${messageOf(error)}`, NARROW)));
  try {
    await ended;
  } finally {
    await watcher.close();
    clearTimeout(quiet);
  }
}

const NARROW = "Under Options, set Folder to the one that holds only the server's code.";

function tooLarge(folder: string): WorkbenchError {
  const [watched, seen] = [MOST.watched, MOST.seen].map((most) => most.toLocaleString('en'));
  return new WorkbenchError({
    code: 'limit-exceeded',
    message: `${folder} is too large to watch: it has over ${watched} source files and folders, or ${seen} in all.`,
    hint: NARROW,
  });
}
