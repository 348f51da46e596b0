import { readlink } from 'node:fs/promises';
import { basename } from 'node:path';
import type { WatchedProcess } from '../../diagnose/watched-process.ts';

/** How many MB each runtime lets garbage take up, as steadily as a leak, before it first collects it. */
const SLACK_MB: readonly [program: RegExp, mb: number][] = [
  [/^(java|dotnet|mvnw?|gradlew?)\b/, 512],
  [/^(node|nodejs|npx|npm|pnpm|yarn|tsx|bunx?|deno|electron)\b/, 96],
  [/^(python[\d.]*|py|uvx?|fastmcp|mcp)\b/, 2],
];
const OTHER_SLACK_MB = 8;

/** The growth in resident memory that says nothing about these servers. */
export async function memorySlackMb(servers: readonly WatchedProcess[], command: string): Promise<number> {
  const slacks = servers.map(async ({ child }) => {
    // Only Linux shows what a launcher has started.
    const paths = child.tree.members.map((pid) => readlink(`/proc/${pid}/exe`).catch(() => command));
    const programs = (await Promise.all(paths)).map((path) => basename(path).toLowerCase());
    return SLACK_MB.find(([pattern]) => programs.some((name) => pattern.test(name)))?.[1] ?? OTHER_SLACK_MB;
  });
  return (await Promise.all(slacks)).reduce((sum, mb) => sum + mb, 0);
}
