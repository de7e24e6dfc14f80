// The scrollbar of a column that has less room than it needs.
import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Properties {
  name: string;
  scroll: Signal<number>;
  left: number;
  size: number;
  content: number;
}

export function ColumnScrollbar({ name, scroll, left, size, content }: Properties) {
  const bar = useRef<HTMLDivElement>(null);
  const wanted = scroll.value;
  const most = Math.max(content - size, 0);
  useLayoutEffect(() => {
    const position = Math.min(Math.max(wanted, 0), most);
    scroll.value = position;
    // Setting it again would stop a drag's or a key's animation.
    if (bar.current && bar.current.scrollLeft !== position) bar.current.scrollLeft = position;
  }, [scroll, wanted, most]);
  if (most === 0) return null;
  return (
    <div class="column-scrollbar">
      <div
        ref={bar}
        role="group"
        aria-label={`Scroll ${name}`}
        tabIndex={-1}
        style={{ marginLeft: `${left}px`, width: `${size}px` }}
        onScroll={(event) => (scroll.value = event.currentTarget.scrollLeft)}
      >
        <div style={{ width: `${content}px` }} />
      </div>
    </div>
  );
}
