import { setTimeout as sleep } from 'node:timers/promises';

const BOOKS = [
  { title: 'Dune', author: 'Frank Herbert' },
  { title: 'Frankenstein', author: 'Mary Shelley' },
  { title: 'Solaris', author: 'Stanisław Lem' },
];

/** A stand-in for a database driver. */
export async function connect() {
  await sleep(20);
  return { select: async (table) => (table === 'books' ? BOOKS : []) };
}
