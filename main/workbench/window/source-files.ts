import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const CODE = /\.(?:pyi?|[cm]?[jt]sx?|go|java|jar|kts?|scala|rs|rb|php|cs|swift|c|cc|cpp|h|exs?|lua|sh)$/i;
/** A server may keep its data in one of these. */
const SETTINGS = /(?:\.(?:jsonc?|toml|ya?ml|ini|cfg|env|mod|properties)|^requirements.*\.txt)$/i;
const NOT_ITS_OWN =
  /^(?:\..+|node_modules|site-packages|vendor|coverage|__pycache__|.*\.egg-info|_*caches?_*)$/i;
const VIRTUAL_ENVIRONMENT = ['pyvenv.cfg', 'conda-meta'];
const PROJECT = ['package.json', 'deno.json', 'pyproject.toml', 'go.mod', 'pom.xml', 'Cargo.toml', '.git'];
/** As uv, poetry and npm name the project to run in. */
const FOLDER_FLAG = /^--(?:directory|project|prefix)(?:=(.+))?$/;

export function isCode(file: string): boolean {
  return CODE.test(file);
}

export function isSourceFile(file: string): boolean {
  return isCode(file) || SETTINGS.test(basename(file));
}

export function isSourceFolder(folder: string): boolean {
  return !NOT_ITS_OWN.test(basename(folder)) && !holdsAny(folder, VIRTUAL_ENVIRONMENT);
}

/** The project of the script that the command names, or else the folder that it runs in. */
export function sourceFolder(command: readonly string[], cwd: string): string {
  const flag = command.findIndex((word) => FOLDER_FLAG.test(word));
  const named =
    flag === -1 ? '' : (FOLDER_FLAG.exec(command[flag] as string)?.[1] ?? command[flag + 1] ?? '');
  const start = existsSync(resolve(cwd, named)) ? resolve(cwd, named) : resolve(cwd);
  const script = command
    .map((word) => resolve(start, word))
    .findLast((path) => isCode(path) && existsSync(path) && statSync(path).isFile());
  if (!script) return start;
  for (let folder = dirname(script); folder !== dirname(folder); folder = dirname(folder))
    if (holdsAny(folder, PROJECT)) return folder;
  return dirname(script);
}

function holdsAny(folder: string, names: readonly string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}
