import { createContext, useContext } from 'react';

/** What the screen calls each flag. A key is a flag, or a phrase around one, of letters, dashes and spaces. */
export type Fields = Record<string, string>;

/** Hints are written for the terminal. Below this they name the screen's own fields. */
export const FieldNames = createContext<Fields>({});

export function withFieldNames(text: string, fields: Fields): string {
  const keys = Object.keys(fields).sort((a, b) => b.length - a.length);
  // What stands in quotes is a command or a server's words.
  const pattern = new RegExp(['`[^`]*`', '"[^"]*"', ...keys.map((key) => `${key}(?![\\w-])`)].join('|'), 'g');
  return text.replace(pattern, (found) => fields[found] ?? found);
}

export function useFieldNames(): (text: string) => string {
  const fields = useContext(FieldNames);
  return (text) => withFieldNames(text, fields);
}
