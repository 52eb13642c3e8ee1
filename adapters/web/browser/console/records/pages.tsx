import type { Pages } from "../pages.ts";
import { AccountPage } from "./account.tsx";
import { Conversation } from "./conversation.tsx";
import { SearchPage } from "./search.tsx";
import "./records.css";

export const RECORD_PAGES: Pages = {
  search: SearchPage,
  customers: (address) => <AccountPage key={address.name} {...address} />,
  conversations: (address) => <Conversation key={address.name} {...address} />,
};
