import { Listings, Search } from "../operations/listings.tsx";
import type { Pages } from "../pages.ts";
import { Conversation } from "./conversation.tsx";

export const RECORD_PAGES: Pages = {
  search: Search,
  customers: ({ name }) => <Listings path={`customers/${name}`} />,
  conversations: ({ name }) => <Conversation id={name} />,
};
