import { stripVTControlCharacters } from 'node:util';

/** Text that cannot move a cursor, recolour a terminal or reorder what is around it. It is also valid in XML. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\uFFFE\uFFFF]/gu, '\uFFFD');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ');
}
