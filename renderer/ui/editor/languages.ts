import { editor, languages, Range } from 'monaco-editor/editor';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import type { Assistant, EditorProps, Language, Span } from './types.ts';

const { Property, Value, Module } = languages.CompletionItemKind;
const KINDS = { key: Property, value: Value, section: Module };

const assistants = new WeakMap<editor.ITextModel, Assistant>();
const schemas = new Map<string, object>();
const registered = new Set<string>();

export function createModel(text: string, language: EditorProps['language']): editor.ITextModel {
  if (typeof language === 'object' && !registered.has(language.id)) register(language);
  const model = editor.createModel(text, typeof language === 'object' ? language.id : language);
  model.updateOptions({ tabSize: 2 });
  return model;
}

export function setAssistant(model: editor.ITextModel, assistant: Assistant): void {
  assistants.set(model, assistant);
}

export function setSchema(model: editor.ITextModel, schema: object | undefined): void {
  const file = model.uri.toString();
  if (schema) schemas.set(file, withoutMarkdown(schema));
  else schemas.delete(file);
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    comments: 'error',
    trailingCommas: 'error',
    schemas: [...schemas].map(([file, schema]) => ({ uri: `${file}/schema`, fileMatch: [file], schema })),
  });
}

/** Monaco would render these keywords, and a server's text stays text. */
function withoutMarkdown(schema: object): object {
  const isRendered = (key: string): boolean => /^markdown(Enum)?Descriptions?$/.test(key);
  return JSON.parse(JSON.stringify(schema, (key, value) => (isRendered(key) ? undefined : value)));
}

function register({ id, tokens, configuration = {}, triggerCharacters }: Language): void {
  registered.add(id);
  languages.register({ id });
  languages.setMonarchTokensProvider(id, tokens);
  languages.setLanguageConfiguration(id, configuration);
  languages.registerCompletionItemProvider(id, {
    triggerCharacters,
    async provideCompletionItems(model, position) {
      const found = await assistants.get(model)?.complete?.(model.getValue(), model.getOffsetAt(position));
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const word = new Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
      const suggestions = (found ?? []).map(({ snippet, span, kind, ...shown }, index) => ({
        ...shown,
        kind: KINDS[kind],
        range: span ? rangeOf(model, span) : word,
        insertText: snippet ?? shown.label,
        insertTextRules: snippet ? languages.CompletionItemInsertTextRule.InsertAsSnippet : undefined,
        sortText: String(index).padStart(6, '0'),
      }));
      return { suggestions };
    },
  });
  languages.registerHoverProvider(id, {
    async provideHover(model, position) {
      const found = await assistants.get(model)?.hover?.(model.getValue(), model.getOffsetAt(position));
      return (
        found && { contents: [{ value: found.markdown }], range: found.span && rangeOf(model, found.span) }
      );
    },
  });
}

function rangeOf(model: editor.ITextModel, { start, end }: Span): Range {
  return Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
}
