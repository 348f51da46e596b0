/** A question about a schema that cannot be answered. The message says why. */
export class Undecided extends Error {}

/** What `decide` returns, or why it could not. */
export function attempt<Result>(decide: () => Result): Result | Undecided {
  try {
    return decide();
  } catch (error) {
    if (error instanceof Undecided) return error;
    throw error;
  }
}

/** Also survives a full stack, so it belongs where no half-finished work is kept. */
export function attemptDeep<Result>(decide: () => Result): Result | Undecided {
  try {
    return attempt(decide);
  } catch (error) {
    if (error instanceof RangeError)
      return new Undecided('its $refs go round in a circle or nest too deeply');
    throw error;
  }
}
