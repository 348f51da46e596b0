import { z } from 'zod';

export const id = z.string().min(1).max(64);
export const nothing = z.strictObject({});

/** A request that a page can make: any number of events come back, and then one output or error. */
export interface ChannelSpec<Input extends z.ZodType = z.ZodType, Output = unknown, Event = unknown> {
  input: Input;
  /** It goes on when its page is reloaded, and the new page takes it over. */
  lasting: boolean;
  /** Only for their types. */
  types?: { output: Output; event: Event };
}

export function channel<Output = undefined, Event = never>() {
  return <Input extends z.ZodType>(
    input: Input,
    { lasting = false } = {},
  ): ChannelSpec<Input, Output, Event> => ({
    input,
    lasting,
  });
}
