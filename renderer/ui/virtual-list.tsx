import './virtual-list.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react';

interface VirtualListProps<Item> {
  label: string;
  items: readonly Item[];
  /** In pixels, the same for every row. */
  rowHeight: number;
  /** The index of the selected row. */
  selected?: number;
  /** Makes it a list box, whose selection follows clicks and the arrow, page, Home and End keys. Its rows hold no controls. */
  onSelect?(item: NoInfer<Item>, index: number): void;
  /** Enter or a double click. */
  onOpen?(item: NoInfer<Item>, index: number): void;
  /** Stays at the end as rows arrive, unless the user has scrolled away from it. */
  follow?: boolean;
  className?: string;
  children(item: Item, index: number): ReactNode;
}

/** A list that draws only the rows in view. It fills its parent, and each row is a flex box. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactNode {
  const {
    label,
    items,
    rowHeight,
    selected = -1,
    onSelect,
    onOpen,
    follow,
    className = '',
    children,
  } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    useFlushSync: false,
  });

  useLayoutEffect(() => {
    if (follow && atEnd.current) scroller.current?.scrollTo({ top: items.length * rowHeight });
  }, [follow, items, rowHeight]);
  useEffect(() => {
    // In a list that follows, the selected row's index also changes when old rows are dropped.
    if (selected >= 0 && !follow) virtualizer.scrollToIndex(selected);
  }, [virtualizer, selected, follow]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
      Enter: 0,
    };
    const move = moves[event.key];
    if (move === undefined || items.length === 0) return;
    event.preventDefault();
    const index = Math.min(Math.max(selected + move, 0), items.length - 1);
    virtualizer.scrollToIndex(index);
    (event.key === 'Enter' && onOpen ? onOpen : onSelect)?.(items[index] as Item, index);
  }

  const rows = virtualizer.getVirtualItems();
  const listProps = onSelect
    ? {
        role: 'listbox',
        onKeyDown,
        'aria-activedescendant': rows.some((row) => row.index === selected) ? `${id}-${selected}` : undefined,
      }
    : { role: 'list' };
  const rowProps = (item: Item, index: number): object =>
    onSelect
      ? {
          role: 'option',
          'aria-selected': index === selected,
          onClick: () => onSelect(item, index),
          onDoubleClick: () => onOpen?.(item, index),
        }
      : { role: 'listitem' };

  return (
    <div
      ref={scroller}
      className={`virtual-list ${className}`}
      {...{ ...listProps, 'aria-label': label, tabIndex: 0 }}
      onScroll={({ currentTarget: list }) => {
        atEnd.current = list.scrollHeight - list.scrollTop - list.clientHeight < rowHeight;
      }}
    >
      <div style={{ height: items.length * rowHeight }}>
        {rows.map(({ index, start }) => (
          <div
            key={index}
            id={`${id}-${index}`}
            className="virtual-row"
            style={{ height: rowHeight, top: start }}
            {...{
              ...rowProps(items[index] as Item, index),
              'aria-posinset': index + 1,
              'aria-setsize': items.length,
            }}
          >
            {children(items[index] as Item, index)}
          </div>
        ))}
      </div>
    </div>
  );
}
