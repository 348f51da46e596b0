import { SAYS_NOTHING } from '../ui/format.ts';

const ABSOLUTE_PATH = /(?<=^|\s)(?:[A-Za-z]:)?[\\/]\S+/g;

/** A command with each absolute path cut to its last telling name, as in `node weather/dist/index.js`. */
export function shortServer(server: string): string {
  return server.replace(ABSOLUTE_PATH, (path) => {
    const names = path.split(/[\\/]/);
    return names.slice(names.findLastIndex((name) => name && !SAYS_NOTHING.test(name))).join('/');
  });
}
