import { z } from 'zod';
import { type ConsoleUpdate, consoleActionSchema, consoleRequestSchema, cursorSchema } from '../console.ts';
import { channel, id } from './channel.ts';

export const consoleChannels = {
  /** Lasts until it is aborted, which ends the server. The page chooses `consoleId`. */
  'console.open': channel()(z.strictObject({ serverId: id, consoleId: id, request: consoleRequestSchema }), {
    lasting: true,
  }),
  /** Waits for news. The page asks again when it is ready for more, so a flood cannot outrun it. */
  'console.read': channel<ConsoleUpdate>()(z.strictObject({ consoleId: id, cursor: cursorSchema })),
  /** For a call, it gives the call's id. */
  'console.act': channel<number | undefined>()(
    z.strictObject({ consoleId: id, action: consoleActionSchema }),
  ),
  'console.example': channel<Record<string, unknown>>()(z.strictObject({ consoleId: id, tool: z.string() })),
};
