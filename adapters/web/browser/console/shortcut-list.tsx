import { Fragment, type VNode } from "preact";
import { Dialog } from "../ui/dialog.tsx";
import { INBOX_VIEWS } from "./inbox/views.ts";
import { keyInWords, SHORTCUTS, type Shortcut } from "./shortcuts.ts";

const ROWS = [
  [`1 – ${INBOX_VIEWS.length}`, "Go to one of the inbox's views"],
  ...Object.entries(SHORTCUTS).map(([name, { does }]) => [keyInWords(name as Shortcut), does]),
  ["Ctrl Enter", "Send what you have written (⌘ Enter on a Mac)"],
  ["Esc", "Leave the box, so that these keys work again"],
];

export function ShortcutList({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="facts">
        {ROWS.map(([keys, does]) => (
          <Fragment key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{does}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
