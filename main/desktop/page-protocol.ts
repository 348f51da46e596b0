import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';
import { PAGE_FOLDER, PAGE_HEADERS } from '../workbench/window/page.ts';

// A page on file:// could read any file, and a Content-Security-Policy cannot tell one file from another.
const SCHEME = 'workbench';
export const PAGE_URL = `${SCHEME}://app/index.html`;

const PAGE_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    if (!PAGE_FILE.test(pathname)) return new Response(null, { status: 404 });
    const file = await net.fetch(pathToFileURL(join(PAGE_FOLDER, pathname)).href);
    return new Response(file.body, { headers: { ...Object.fromEntries(file.headers), ...PAGE_HEADERS } });
  });
}
