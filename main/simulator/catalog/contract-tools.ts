import { type Contract, namedTools } from '../../../shared/contract.ts';
import type { Catalog, Page } from './catalog.ts';

export function contractTools(contract: Contract): Catalog {
  const byName = new Map(namedTools(contract).map((tool) => [tool.name, tool]));
  const texts = contract.tools.map((tool) => JSON.stringify(tool));
  return {
    page: (_id, _version, from, size) => pageOf(texts, from, size, String),
    find: (_id, _version, name) => byName.get(name),
  };
}

export function pageOf<Item>(all: Item[], from: number, size: number, toJson: (item: Item) => string): Page {
  const end = from + size;
  return { items: all.slice(from, end).map(toJson).join(','), next: end < all.length ? end : undefined };
}
