import type { AdapterStore, Platform } from "../../src/domain/adapter.ts";
import { errorText } from "../../src/domain/text.ts";
import type { Log } from "../../src/infra/log.ts";
import { paginate } from "../common/paginate.ts";
import { CredentialsRefused } from "./app-token.ts";
import { Conversations } from "./conversations.ts";
import { Directory } from "./directory.ts";
import { FeedbackButtons } from "./feedback.ts";
import { download } from "./files.ts";
import { BotFramework } from "./framework.ts";
import { listenToTeams } from "./listener.ts";
import { Poster } from "./posting.ts";
import { fitsOnePost } from "./render.ts";
import { TEAMS, type TeamsSettings } from "./settings.ts";
import { TeamsStreaming } from "./streaming.ts";

export function createTeams(settings: TeamsSettings, store: AdapterStore, log: Log): Platform {
  const framework = new BotFramework(settings);
  const conversations = new Conversations(settings, framework, store);
  const directory = new Directory(settings, conversations, store);
  const feedback = new FeedbackButtons(store);
  const alwaysInTwoSteps = settings.TEAMS_POSTING === "two-step";
  const poster = new Poster({ conversations, directory, store, feedback, alwaysInTwoSteps });
  const streaming = new TeamsStreaming(poster, store, feedback);
  const tokenProblem = (): Promise<string | null> =>
    framework.token().then(
      () => null,
      (error) => {
        if (!(error instanceof CredentialsRefused)) throw error;
        return `${error.message} A secret also expires`;
      },
    );
  return {
    listen: (intake) =>
      listenToTeams({ settings, framework, conversations, directory, feedback, log }, intake),
    adapter: {
      platform: TEAMS,
      profile: (user) => directory.profile(user),
      readers: (channel) => directory.readers(channel),
      // Entra groups need Microsoft Graph, which a bot's token does not reach.
      groupMembers: async () => null,
      linkTo: ({ kind, channel, thread }) =>
        kind === "channel" && thread
          ? `https://teams.microsoft.com/l/message/${encodeURIComponent(channel)}/${thread}?parentMessageId=${thread}`
          : null,
      paginate: (reply) => paginate(reply, fitsOnePost),
      send: (to, page, attempt) => poster.send(to, page, attempt),
      update: (to, postId, page) => poster.update(to, postId, page),
      sendFile: (to, file, attempt) => poster.sendFile(to, file, attempt),
      download: (attachment) => download(attachment, settings, framework.token),
      channels: () => conversations.channels(),
      tokenProblem,
      async diagnose() {
        const problem = await tokenProblem().catch(
          (error) => `${errorText(error)}. Check that this machine can reach Entra`,
        );
        return [{ what: "teams token", problem }];
      },
      channelProblem: (channel) => directory.channelProblem(channel),
      readersRemedy: (channel) => directory.readersRemedy(channel),
      findSent: async () => null,
      showTyping: (place) => streaming.showTyping(place),
      streaming,
    },
  };
}
