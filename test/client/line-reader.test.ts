import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineReader } from '../../main/client/line-reader.ts';

const lineText = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\n'));

test('gives the same lines wherever the bytes are cut, even inside a character', () => {
  const property = fc.property(fc.array(lineText), lineText, fc.array(fc.nat(40)), (lines, rest, sizes) => {
    let bytes = Buffer.from(lines.map((line) => `${line}\n`).join('') + rest);
    const seen = [];
    const reader = new LineReader((line) => seen.push(line));
    for (const size of [...sizes, bytes.length]) {
      reader.push(bytes.subarray(0, size));
      bytes = bytes.subarray(size);
    }
    expect(seen).toEqual(lines);
    expect(reader.unfinished()).toBe(rest);
  });
  fc.assert(property, { seed: 1 });
});
