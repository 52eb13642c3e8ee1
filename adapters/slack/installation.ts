/** Who the bot is, and whose workspace it is in. */
export interface Installation {
  botUser: string;
  botId: string | undefined;
  team: string | undefined;
  enterprise: string | undefined;
  url: string | undefined;
}
