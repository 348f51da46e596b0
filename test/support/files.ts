import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

export const projectRoot = join(import.meta.dirname, '..', '..');

export const serverFile = (...segments: string[]) => join(projectRoot, 'test', 'servers', ...segments);

/** A new empty folder outside the project, removed when all tests have run. */
export const scratchFolder = () => realpathSync(mkdtempSync(join(inject('scratchRoot'), 'case-')));

/** The number of the one line of a file that contains `text`. */
export function lineOf(file: string, text: string) {
  const matches = readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line, index) => (line.includes(text) ? [index + 1] : []));
  if (matches.length !== 1) throw new Error(`${matches.length} lines of ${file} contain ${text}`);
  return matches[0];
}

/** Where MCP clients look for their config files. */
export const HOME_VARIABLES = [
  'HOME',
  'USERPROFILE',
  'APPDATA',
  'LOCALAPPDATA',
  'XDG_CONFIG_HOME',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
];
