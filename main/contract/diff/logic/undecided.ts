/** A question about a schema that cannot be answered. The message completes "It cannot be decided, because". */
export class Undecided extends Error {}

/** What `decide` returns, or why it could not. */
export function attempt<Result>(decide: () => Result): Result | Undecided {
  try {
    return decide();
  } catch (error) {
    if (error instanceof Undecided) return error;
    if (error instanceof RangeError)
      return new Undecided('its $refs go round in a circle or nest too deeply');
    throw error;
  }
}
