import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..', '..');
export const node = process.execPath;
export const cli = [node, join(root, 'out', 'main', 'cli.js')];
export const published = (name: string) => [
  node,
  join(root, 'node_modules/@modelcontextprotocol', name, 'dist/index.js'),
];
export const nodeServer = [node, join(import.meta.dirname, 'servers', 'hangs.js')];
export const pythonServer = ['python3', join(import.meta.dirname, 'servers', 'hangs.py')];
export const hasPython = spawnSync('python3', ['-c', 'import mcp']).status === 0;
