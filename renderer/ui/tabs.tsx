import type { KeyboardEvent, ReactNode } from 'react';

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: ReactNode }[];
  selected: Id;
  onSelect(id: Id): void;
  /** Controls at the far end of the strip. */
  actions?: ReactNode;
  /** What the selected tab shows, in a flex column that fills the rest of a flex parent. */
  children?: ReactNode;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): ReactNode {
  const { label, tabs, selected, onSelect, actions, children } = props;
  const index = Math.max(
    0,
    tabs.findIndex(({ id }) => id === selected),
  );

  function move(event: KeyboardEvent): void {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const tab = to === undefined ? undefined : tabs.at(to);
    if (!tab) return;
    event.preventDefault();
    onSelect(tab.id);
    (event.currentTarget.children[tabs.indexOf(tab)] as HTMLElement).focus();
  }

  return (
    <>
      <div className="tabs">
        <div className="tab-list" role="tablist" aria-label={label} onKeyDown={move}>
          {tabs.map((tab, position) => (
            <button
              key={tab.id}
              type="button"
              role="tab"
              className="tab"
              aria-selected={tab.id === selected}
              tabIndex={position === index ? 0 : -1}
              onClick={() => onSelect(tab.id)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        {actions && <div className="tab-actions">{actions}</div>}
      </div>
      {children && (
        <div className="tab-panel" role="tabpanel" aria-label={label}>
          {children}
        </div>
      )}
    </>
  );
}
