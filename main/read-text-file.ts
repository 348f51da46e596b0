import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Reads UTF-8, or the encoding that a byte-order mark names, as PowerShell and Notepad write them. */
export async function readTextFile(path: string): Promise<string> {
  return legacyHookDecode(await readFile(path));
}
