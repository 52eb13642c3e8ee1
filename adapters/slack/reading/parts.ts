import type { RootContent } from "mdast";
import type { Attachment } from "../../../src/domain/message.ts";
import type { Carried } from "../../common/written.ts";

/** What a message holds, or what one of its files or attachments adds to that. */
export interface Parts {
  own: RootContent[];
  carried: Carried[];
  files: Attachment[];
}

export function together(all: Partial<Parts>[]): Parts {
  return {
    own: all.flatMap(({ own = [] }) => own),
    carried: all.flatMap(({ carried = [] }) => carried),
    files: all.flatMap(({ files = [] }) => files),
  };
}
