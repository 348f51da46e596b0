import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

const PACKAGE = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//;

/** These may be the entry point, but are never the server. */
const NEVER_OWN =
  /^(@modelcontextprotocol\/(sdk|core|server|client|node|express|hono)|ts-node|tsx|jiti|vite-node)$/;

/** esbuild and rolldown head each module of a bundle with its path. */
const BUNDLED_MODULE = /^\s*\/\/(#region .+| (\S+|\S+\/.+)\.[cm]?[jt]sx?)$/;

/** The installed package that a file is part of: its folder, and its name. */
function installedPackageOf(file: string): { root: string; name: string } | undefined {
  const [root, name] = PACKAGE.exec(file.replaceAll('\\', '/')) ?? [];
  return root && name ? { root, name } : undefined;
}

/** Own code is all that is not installed, and the installed package that the server was started from. */
export function isOwnFile(file: string, entry: string): boolean {
  if (!isAbsolute(file)) return false;
  const installed = installedPackageOf(file);
  if (!installed) return true;
  return installed.root === installedPackageOf(entry)?.root && !NEVER_OWN.test(installed.name);
}

/** Whether a line of a bundle that has no source map came from a dependency. */
export function isBundledDependency(lines: string[], line: number): boolean {
  const heading = lines.findLast((text, index) => index < line && BUNDLED_MODULE.test(text));
  return heading?.includes('node_modules/') ?? false;
}

export function packageRootOf(file: string): string {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return folder;
  }
  return dirname(file);
}
