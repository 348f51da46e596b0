import { realpath } from 'node:fs/promises';
import { badUsage } from '../../shared/errors.ts';

export async function refuseToOverwrite(
  out: string | undefined,
  inputs: (string | undefined)[],
): Promise<void> {
  const [written, ...read] = await Promise.all(
    [out, ...inputs].map((file) => file && realpath(file).catch(() => undefined)),
  );
  if (written && read.includes(written)) {
    throw badUsage(`--out would replace ${out}, which this command reads.`, 'Give --out another file.');
  }
}
