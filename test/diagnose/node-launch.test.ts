import { cpSync, mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';
import { projectRoot, scratchFolder, serverFile } from '../support/files.ts';
import { expectSound, onlyError, placeIn } from '../support/node-places.ts';

const node = process.execPath;
const typed = serverFile('node', 'typed.ts');

function write(file: string, content: string | object) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
}

/** A project at an awkward path, with the SDK and the `tiny-pool` library installed. */
function project() {
  const root = join(scratchFolder(), 'mon dépôt (été)');
  const modules = join(root, 'node_modules');
  write(join(modules, 'tiny-pool', 'package.json'), { exports: './index.mjs' });
  cpSync(serverFile('node', 'tiny-pool.mjs'), join(modules, 'tiny-pool', 'index.mjs'));
  const sdk = realpathSync(join(projectRoot, 'node_modules', '@modelcontextprotocol'));
  symlinkSync(sdk, join(modules, '@modelcontextprotocol'), 'junction');
  const server = join(root, 'server.mjs');
  cpSync(serverFile('node', 'with-library.mjs'), server);
  write(join(root, 'package.json'), { scripts: { start: 'node server.mjs' } });
  return { root, modules, server };
}

const inLibraryCaller = (file: string) => placeIn(file, 'pool.acquire()', 'listOrders');

async function bundle(root: string, entry: string, options: object) {
  await build({
    root,
    configFile: false,
    logLevel: 'silent',
    ssr: { noExternal: true },
    build: { ssr: entry, rolldownOptions: { output: { entryFileNames: 'bundle.mjs' } }, ...options },
  });
  return join(root, 'dist', 'bundle.mjs');
}

describe.concurrent('launchers', () => {
  test("a promise made in a library is placed at the line that awaits it, beside the user's NODE_OPTIONS", async () => {
    const { root, server } = project();
    write(join(root, 'setup.cjs'), "console.error('the setup ran');");
    const finding = await onlyError(
      [node, server],
      ['--cwd', root, '--env', 'NODE_OPTIONS=--require ./setup.cjs'],
    );
    expect(finding.location).toEqual(inLibraryCaller(server));
    expect(finding.evidence.stderr).toContain('ran');
    await expectSound([node, server], []);
  });

  test('npm run', async () => {
    const { root, server } = project();
    const finding = await onlyError(['npm', 'run', '--silent', 'start'], ['--cwd', root]);
    expect(finding.location).toEqual(inLibraryCaller(server));
  });

  test.skipIf(process.platform === 'win32')('npx, of a server under node_modules', async () => {
    const { root, modules } = project();
    const installed = join(modules, 'orders', 'cli.mjs');
    write(join(modules, 'orders', 'package.json'), { name: 'orders', version: '1.0.0', bin: 'cli.mjs' });
    writeFileSync(installed, `#!/usr/bin/env node\nimport './server.mjs';\n`, { mode: 0o755 });
    cpSync(join(root, 'server.mjs'), join(modules, 'orders', 'server.mjs'));
    mkdirSync(join(modules, '.bin'));
    symlinkSync(installed, join(modules, '.bin', 'orders'));
    const finding = await onlyError(['npx', '--offline', 'orders'], ['--cwd', root]);
    expect(finding.location).toEqual(inLibraryCaller(join(modules, 'orders', 'server.mjs')));
  });

  test('an installed server whose command and code are separate packages', async () => {
    const { modules, server } = project();
    const command = join(modules, '@orders', 'cli', 'index.mjs');
    const code = join(modules, '@orders', 'core', 'server.mjs');
    write(command, "import '../core/server.mjs';");
    cpSync(server, code);
    expect((await onlyError([node, command], [])).location).toEqual(inLibraryCaller(code));
  });

  test.skipIf(process.platform === 'win32')('a shell, and a wrapper that waits for the server', async () => {
    const { root, server } = project();
    const wrapper =
      "require('child_process').spawnSync(process.execPath, ['server.mjs'], { stdio: 'inherit' });";
    write(join(root, 'wrapper.cjs'), wrapper);
    const finding = await onlyError(['sh', '-c', 'node wrapper.cjs; true'], ['--cwd', root]);
    expect(finding).toMatchObject({ kind: 'handler-stuck', location: inLibraryCaller(server) });
  });
});

describe.concurrent('compiled code', () => {
  const tsx = [node, join(projectRoot, 'node_modules', 'tsx', 'dist', 'cli.mjs'), typed];
  const faults = [
    ['reserve', '(reserved)', 'reserveSeat'],
    ['count', 'while (', 'countSeats'],
    ['print', 'execFileSync(', 'printTicket'],
  ];

  test.each(faults)('tsx: %s', async (tool, text, name) => {
    expect((await onlyError(tsx, ['--tool', tool])).location).toEqual(placeIn(typed, text, name));
  });

  test('tsx: the sound twins pass', () => expectSound(tsx, ['--tool', 'every-tool']));

  test.runIf(process.features.typescript)('types that Node strips', async () => {
    const finding = await onlyError([node, typed], ['--tool', 'reserve']);
    expect(finding.location).toEqual(placeIn(typed, '(reserved)', 'reserveSeat'));
  });

  test('a minified bundle whose sources are only in its map', async () => {
    const { root, server } = project();
    const location = inLibraryCaller(server);
    const bundled = await bundle(root, server, { minify: true, sourcemap: true });
    rmSync(server);
    const finding = await onlyError([node, bundled], []);
    expect(finding.location).toEqual(location);
    expect(finding.evidence.source.lines).toContain('  const connection = await pool.acquire();');
  });

  test('a bundle with no map', async () => {
    const { root, server } = project();
    const bundled = await bundle(root, server, { minify: false });
    expect((await onlyError([node, bundled], [])).location).toEqual(inLibraryCaller(bundled));
  });

  test('async functions compiled to generators, with an inline map', async () => {
    const { root } = project();
    const source = join(root, 'server.ts');
    cpSync(typed, source);
    const bundled = await bundle(root, source, { target: 'es2016', sourcemap: 'inline' });
    const finding = await onlyError([node, bundled], ['--tool', 'reserve']);
    expect(finding.location).toEqual(placeIn(source, '(reserved)', 'reserveSeat'));
  });
});
