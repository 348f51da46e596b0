import { isObject, type JsonObject, parseJson } from '../../../shared/json.ts';

/** The whole JSON-RPC messages in a text, whatever stands between them. */
export function messagesIn(text: string): JsonObject[] {
  const messages: JsonObject[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (inString) {
      if (char === '\\') index++;
      else if (char === '"') inString = false;
    } else if (char === '{') {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && char === '"') {
      inString = true;
    } else if (depth > 0 && char === '}' && --depth === 0) {
      const message = parseJson(text.slice(start, index + 1));
      if (isObject(message) && message.jsonrpc === '2.0') messages.push(message);
    }
  }
  return messages;
}

export function holdsReply(text: string): boolean {
  return messagesIn(text).some((message) => 'result' in message || 'error' in message);
}
