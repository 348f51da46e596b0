/** @typedef {(id: string | number) => void} Listener */

/**
 * Every server parses its requests with JSON.parse, whatever its SDK and transport.
 * @param {Listener} listener
 */
function onRequestParsed(listener) {
  JSON.parse = new Proxy(JSON.parse, {
    apply(parse, self, args) {
      const message = Reflect.apply(parse, self, args);
      if (message?.jsonrpc && message.method && message.id != null) listener(message.id);
      return message;
    },
  });
}

/**
 * An SDK may queue what it has parsed. It files an AbortController under a request's id as it calls the handler.
 * @param {Listener} listener
 * @returns {() => void} Stops listening.
 */
function onRequestDispatched(listener) {
  const original = Map.prototype.set;
  const Controller = AbortController;
  /** @type {(this: Map<any, unknown>, key: any, value: unknown) => Map<any, unknown>} */
  function set(key, value) {
    if (value instanceof Controller) listener(key);
    return original.call(this, key, value);
  }
  Reflect.set(Map.prototype, 'set', set);
  return () => {
    if (Map.prototype.set === set) Reflect.set(Map.prototype, 'set', original);
  };
}

module.exports = { onRequestDispatched, onRequestParsed };
