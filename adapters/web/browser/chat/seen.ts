import { useEffect, useRef, useState } from "preact/hooks";
import { post } from "../server.ts";
import type { Conversation } from "./conversation.ts";

function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}

interface Options {
  credential: string;
  conversation: Conversation | undefined;
  /** The chat is open, and shows its end. */
  isInView: boolean;
  /** The site's, for the link in a mail. */
  page: string | undefined;
}

/** Tells the server what the visitor has seen and where, and returns how many replies they have not. */
export function useUnseen({ credential, conversation, isInView, page }: Options): number {
  const isLooking = useIsVisible() && isInView;
  const { ids = [], unseen = [], entries = [] } = conversation ?? {};
  const seen = useRef(new Set<string>()).current;
  if (isLooking) for (const id of unseen) seen.add(id);
  const latest = unseen.length > 0 ? ids.findLast((id) => seen.has(id)) : undefined;

  const told = useRef<{ post?: string | undefined; page?: string | undefined }>({});
  useEffect(() => {
    const isNewPost = latest !== undefined && latest !== told.current.post;
    const isNewPage = isLooking && ids.length > 0 && page !== told.current.page;
    if (!isNewPost && !isNewPage) return;
    told.current = { post: latest, page };
    post("/chat/api/seen", told.current, { authorization: `Bearer ${credential}` }).catch(() => {
      told.current = {};
    });
  }, [conversation, isLooking, page]);
  const posts = entries.filter(({ id }) => unseen.includes(id) && !seen.has(id));
  // Each of a reply's files is a post of its own, after its words.
  const replies = posts.filter(({ file, isOnlyFiles }) => !file && !isOnlyFiles);
  return replies.length || Math.min(posts.length, 1);
}
