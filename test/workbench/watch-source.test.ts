import { EventEmitter, on } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Edits } from '../../main/workbench/window/edits.ts';
import { openInEditor } from '../../main/workbench/window/open-in-editor.ts';
import { sourceFolder } from '../../main/workbench/window/source-files.ts';
import { watchSource } from '../../main/workbench/window/watch-source.ts';
import { scratchFolder } from '../support/files.ts';

function write(folder: string, files: string[]) {
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), String(Math.random()));
  }
  return folder;
}

function startWatch(cwd: string, latestRun = () => undefined) {
  const abort = new AbortController();
  const emitter = new EventEmitter();
  const events = on(emitter, 'event');
  const call = { signal: abort.signal, emit: (event) => emitter.emit('event', event) };
  const ended = watchSource({ command: ['python', '-m', 'app'], cwd, latestRun }, call);
  onTestFinished(() => {
    abort.abort();
    return ended.catch(() => {});
  });
  return { ended, next: async () => (await events.next()).value[0] };
}

describe('a watch', () => {
  test("has only the server's own source, and passes over what the server writes", async () => {
    const others = [
      'node_modules/pg/index.js',
      '.git/hooks/update.sh',
      'app/__pycache__/db.py',
      'cache/page.json',
      'py312/pyvenv.cfg',
      'py312/bin/activate_this.py',
      'server.log',
    ];
    const folder = write(scratchFolder(), [...others, 'app/db.py', 'notes.json']);
    const { next } = startWatch(folder, () => ({ number: 1, endedAt: Infinity }));
    expect(await next()).toEqual({ watching: { folder, files: 2 } });

    // The last edit is the one that is named, so any of the later files would be.
    write(folder, ['app/db.py', ...others, 'notes.json', 'app/generated.py']);
    expect(await next()).toEqual({ changed: join('app', 'db.py') });
  });

  test('refuses a folder that is too large', async () => {
    const files = Array.from({ length: 4_001 }, (_, index) => `${index}.py`);
    await expect(startWatch(write(scratchFolder(), files)).ended).rejects.toMatchObject({
      code: 'limit-exceeded',
    });
  });

  test('is of the project that the command names', () => {
    const home = write(scratchFolder(), ['app/package.json', 'app/dist/index.js', 'lone/server.py']);
    const folderOf = (command: string) => sourceFolder(command.split(' '), home);
    expect(folderOf('node app/dist/index.js')).toBe(join(home, 'app'));
    expect(folderOf('uv --directory lone run serve')).toBe(join(home, 'lone'));
    expect(folderOf('npm --prefix=app start')).toBe(join(home, 'app'));
    expect(folderOf('python -m app')).toBe(home);
  });

  test.each([
    ['data.json', false, 0],
    ['generated.py', false, 1],
    ['data.json', true, 1],
    ['generated.py', true, 3],
  ])(
    'cannot be kept going by a server that writes %s in each run (also at rest: %s)',
    (file, atRest, reruns) => {
      const edits = new Edits();
      edits.found(file);
      if (atRest) expect(edits.isEdit(file, undefined)).toBe(true);
      const runs = [1, 2, 3, 4, 5].filter((run) =>
        [edits.isEdit(file, run), edits.isEdit(file, run)].includes(true),
      );
      expect(runs).toHaveLength(reruns);
      expect(edits.isEdit(file, undefined)).toBe(file.endsWith('.py'));
    },
  );
});

test('the editor opens only a file that is there, at a place that a finding names', async () => {
  const folder = write(scratchFolder(), ['server.py', 'other.py']);
  const place = (name: string, line = 3) => ({ file: join(folder, name), line });
  const findings = ['server.py', 'gone.py'].map((name) => ({ location: place(name), evidence: {} }));
  const run = { frames: [{ findings }] } as never;
  await expect(openInEditor(run, place('other.py'))).rejects.toThrow('No finding');
  await expect(openInEditor(run, place('server.py', 4))).rejects.toThrow('No finding');
  await expect(openInEditor(run, place('gone.py'))).rejects.toThrow('no file');
});
