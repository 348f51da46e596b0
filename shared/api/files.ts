import { z } from 'zod';
import { channel } from './channel.ts';

const path = z.string().min(1);

const fileChoiceSchema = z.strictObject({
  purpose: z.enum(['open', 'save', 'folder']),
  title: z.string(),
  /** Without their dots. */
  extensions: z.array(z.string()).optional(),
  /** A path or a bare name to begin with. */
  suggested: z.string().optional(),
});

export type FileChoice = z.infer<typeof fileChoiceSchema>;

export interface TextFile {
  path: string;
  text: string;
}

/** What is at a path, and in the folder that it is or lies in. */
export interface Place {
  path: string;
  kind: 'file' | 'folder' | 'missing';
  entries: { name: string; path: string; isFolder: boolean }[];
}

/** Files of the machine that the host runs on. A relative path starts in the host's folder. */
export const filesChannels = {
  /** The desktop app's native dialog. */
  'files.choose': channel<string | undefined>()(fileChoiceSchema),
  'files.look': channel<Place>()(z.strictObject({ path: z.string() })),
  'files.read': channel<TextFile>()(z.strictObject({ path })),
  'files.write': channel()(z.strictObject({ path, text: z.string() })),
};
