import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, serverFile } from '../support/files.ts';

export function fileWith(content: unknown, name = 'contract.json') {
  const file = join(scratchFolder(), name);
  writeFileSync(
    file,
    typeof content === 'string' || content instanceof Buffer ? content : JSON.stringify(content),
  );
  return file;
}

export const scripted = (script: object) => [
  process.execPath,
  serverFile('contract', 'scripted.js'),
  fileWith({ greeting: { capabilities: { tools: {} } }, ...script }, 'script.json'),
];

/** A tool with no finding. */
export const soundTool = (changes: object = {}) => ({
  name: 'find_book',
  description: 'Gives the author of a book, given its title.',
  inputSchema: { type: 'object', properties: { title: { type: 'string', description: 'Its title.' } } },
  ...changes,
});
