import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import "./frame.css";

interface Props {
  title: string;
  /** Beside the title. */
  badges?: ComponentChildren;
  /** At the end of the title's line. */
  controls?: ComponentChildren;
  about?: ComponentChildren;
  /** The page goes back to its top when this changes, as with the number of a page. */
  topOn?: string | number | undefined;
  children: ComponentChildren;
}

/** Every page but the inbox: a heading like the inbox's, and under it what scrolls. */
export function Frame({ title, badges, controls, about, topOn, children }: Props): VNode {
  const body = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    body.current?.scrollTo(0, 0);
  }, [topOn]);
  return (
    <div class="frame">
      <header class="frame-head">
        <div class="line grows">
          <h1 class="one-line" title={title}>
            <bdi>{title}</bdi>
          </h1>
          {badges}
        </div>
        {controls && <div class="row">{controls}</div>}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section ref={body} class="frame-body" aria-label={title} tabIndex={0}>
        {about && <p class="quiet">{about}</p>}
        {children}
      </section>
    </div>
  );
}
