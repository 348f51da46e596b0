/** Why an entry cannot be used. The message goes on from the entry's name, and quotes no secret. */
export class EntryProblem extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}
