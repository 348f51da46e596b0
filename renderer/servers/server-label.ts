import { parseEntryReference } from '../../shared/entry-reference.ts';
import { baseName, SAYS_NOTHING } from '../ui/format.ts';
import type { Server } from './store.ts';

const SCRIPT = /\.(py|[cm]?[jt]sx?|jar|go|rb|sh|exe)$/i;
const NAME = /^[\w.@-]+$/;
const LAUNCHER = /^(npx|npm|pnpm|yarn|bunx?|deno|uvx?|pipx|python[\d.]*|node|tsx|run|exec|dlx|-.*)$/;

interface Label {
  name: string;
  detail: string;
}

export function serverLabel(server: Server): Label {
  const derived = derivedLabel(server);
  return server.name
    ? { name: server.name, detail: derived.name === server.name ? '' : derived.name }
    : derived;
}

/** A short name, from what was saved and so with no secret: the script or package, and its folder. */
function derivedLabel({ demo, saved: target }: Server): Label {
  if (demo) return { name: 'Demo', detail: demo === 'faulty' ? 'deadlock' : 'fixed twin' };
  if (!target.command) {
    const [, host = '', path = ''] = /\/\/(?:[^/]*@)?([^/?#]*)([^?#]*)/.exec(target.url ?? '') ?? [];
    return { name: host, detail: path };
  }
  const words = target.command.filter((word) => !parseEntryReference(word));
  const folder = baseName(target.cwd ?? '');
  const script = words.slice(1).find((word) => SCRIPT.test(word));
  if (script) {
    // Most servers are some index.js, so the project around it names it.
    const project = script.split(/[\\/]/).findLast((name) => name && !SAYS_NOTHING.test(name));
    const file = baseName(script);
    return { name: project ?? file, detail: project && project !== file ? '' : folder };
  }
  const names = words.map(baseName);
  return {
    name: names.find((word) => NAME.test(word) && !LAUNCHER.test(word)) ?? names[0] ?? '',
    detail: folder,
  };
}
