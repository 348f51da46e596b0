import { existsSync } from 'node:fs';
import type { Discovery, FoundServer } from '../../../shared/api/app.ts';
import { toErrorReport, WorkbenchError } from '../../../shared/errors.ts';
import { targetSchema } from '../../../shared/target.ts';
import { CLIENTS } from './clients.ts';
import { outcomeOf } from './index.ts';
import { linkTarget } from './linked-target.ts';
import { type FileCache, projectsOf, readSources, type Source } from './search.ts';

/** Every server that a client has for this folder, for the user, or for a project that it lists. It runs nothing. */
export function discoverServers(): Discovery {
  const sources = allSources();
  const byDefinition = new Map<string, FoundServer>();
  for (const source of sources) {
    for (const name of source.servers.keys()) {
      const { client, project, file } = source;
      const outcome = outcomeOf(name, source, [source]);
      const failed = outcome instanceof WorkbenchError;
      const definition = JSON.stringify([name, failed ? outcome.message : outcome]);
      const server = byDefinition.get(definition) ?? {
        name,
        file,
        clients: [],
        ...(failed
          ? { problem: toErrorReport(outcome) }
          : { target: linkTarget(targetSchema.parse(outcome), { client: client.id, name, project }) }),
      };
      byDefinition.set(definition, { ...server, clients: [...new Set([...server.clients, client.title])] });
    }
  }
  const causes = new Map(sources.flatMap(({ file, broken }) => (broken ? [[file, broken]] : [])));
  return {
    servers: [...byDefinition.values()].sort((a, b) => Number('problem' in a) - Number('problem' in b)),
    unreadable: [...causes].map(([file, cause]) => ({ file, cause })),
    clients: CLIENTS.map(({ title }) => title),
  };
}

function allSources(): Source[] {
  const files: FileCache = new Map();
  const elsewhere = CLIENTS.flatMap((client) =>
    projectsOf(client, files)
      .filter(existsSync)
      .flatMap((folder) => readSources([client], folder, files).filter(({ project }) => project === folder)),
  );
  return [...readSources(CLIENTS, process.cwd(), files), ...elsewhere];
}
