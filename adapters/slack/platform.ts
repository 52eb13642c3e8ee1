import { webApi } from "@slack/bolt";
import type { AdapterStore, Platform } from "../../src/domain/adapter.ts";
import type { Log } from "../../src/infra/log.ts";
import { paginate } from "../common/paginate.ts";
import { clientOptions } from "./api.ts";
import { channelProblem, diagnose, tokenProblem } from "./diagnosis.ts";
import { download, upload } from "./files.ts";
import { listenToSlack } from "./listener.ts";
import { findPost, post, rewrite } from "./posting.ts";
import { fitsOnePost } from "./render.ts";
import { SLACK, type SlackSettings } from "./settings.ts";
import { Workspace } from "./workspace.ts";

function reactionTo(messageKey: string, name: string): { channel: string; timestamp: string; name: string } {
  const [, channel = "", timestamp = ""] = messageKey.split(":");
  return { channel, timestamp, name };
}

export function createSlack(settings: SlackSettings, state: AdapterStore, log: Log): Platform {
  const client = new webApi.WebClient(settings.SLACK_BOT_TOKEN, clientOptions(settings));
  const workspace = new Workspace(client);
  return {
    listen: (intake) => listenToSlack({ settings, client, workspace, state, log }, intake),
    adapter: {
      platform: SLACK,
      profile: (user) => workspace.profile(user),
      readers: (channel) => workspace.readers(channel),
      groupMembers: (id) => workspace.groupMembers(id),
      linkTo({ kind, channel, thread }) {
        const home = workspace.known?.url;
        return kind === "channel" && thread && home
          ? `${home}archives/${channel}/p${thread.replace(".", "")}`
          : null;
      },
      paginate: (reply) => paginate(reply, fitsOnePost),
      send: (to, page, { marker }) => post(client, to, page, marker),
      update: (to, postId, page) => rewrite(client, to, postId, page),
      sendFile: (to, file) => upload(client, to, file),
      uploadsWholeFiles: true,
      download: (attachment) => download(client, settings, attachment),
      async react(messageKey) {
        await client.reactions.add(reactionTo(messageKey, "+1"));
      },
      async showBusy(messageKey) {
        const hourglass = reactionTo(messageKey, "hourglass_flowing_sand");
        await client.reactions.add(hourglass);
        return async () => void (await client.reactions.remove(hourglass));
      },
      tokenProblem: () => tokenProblem(client),
      diagnose: () => diagnose(client, settings),
      channelProblem: (channel) => channelProblem(client, channel),
      channels: () => workspace.channels(),
      findSent: async (to, marker, since) =>
        findPost(client, await workspace.installation(), to, marker, since),
    },
  };
}
