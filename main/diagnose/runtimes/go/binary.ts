import { type FileHandle, open } from 'node:fs/promises';

const BUILD_INFO_MAGIC = Buffer.from('\xff Go buildinf:', 'latin1');
const ELF_64_LITTLE_ENDIAN = Buffer.from('\x7fELF\x02\x01', 'latin1');
const MACH_O_64 = 0xfeedfacf;
const HEADER_BYTES = 32 * 1024;
const ELF_SECTION_BYTES = 64;

/** Whether Go's linker made this program. One that merely carries a Go program inside it does not count. */
export async function isGoBinary(path: string): Promise<boolean> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    for (const offset of await sectionOffsets(file)) {
      if (BUILD_INFO_MAGIC.equals(await read(file, offset, BUILD_INFO_MAGIC.length))) return true;
    }
    return false;
  } catch {
    return false;
  } finally {
    await file?.close();
  }
}

/** Where the sections that could hold the build information begin. */
async function sectionOffsets(file: FileHandle): Promise<number[]> {
  const header = await read(file, 0, HEADER_BYTES);
  if (header.readUInt32LE(0) === MACH_O_64) {
    const section = header.indexOf('__go_buildinfo');
    return section < 0 ? [] : [header.readUInt32LE(section + 48)];
  }
  if (header.indexOf(ELF_64_LITTLE_ENDIAN) !== 0) return [];
  const length = header.readUInt16LE(0x3c);
  const table = await read(file, Number(header.readBigUInt64LE(0x28)), length * ELF_SECTION_BYTES);
  return Array.from({ length }, (_, index) => Number(table.readBigUInt64LE(index * ELF_SECTION_BYTES + 24)));
}

async function read(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
