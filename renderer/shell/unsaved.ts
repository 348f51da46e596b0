/** What would be lost with the page, by server and name. */
const unsaved = new Map<string, Set<string>>();

/** `what` names it in a question to the user, such as "the load config". */
export function markUnsaved(serverId: string, what: string, isUnsaved: boolean): void {
  const edits = unsaved.get(serverId) ?? new Set();
  unsaved.set(serverId, edits);
  if (isUnsaved) edits.add(what);
  else edits.delete(what);
}

export function unsavedEdits(serverId: string): string[] {
  return [...(unsaved.get(serverId) ?? [])];
}

export function forgetEdits(serverId: string): void {
  unsaved.delete(serverId);
}

addEventListener('beforeunload', (event) => {
  if ([...unsaved.values()].some(({ size }) => size > 0)) event.preventDefault();
});
