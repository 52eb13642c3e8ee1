import type { AdapterStore, Platform } from "../../src/domain/adapter.ts";
import type { Log } from "../../src/infra/log.ts";
import { paginate } from "../common/paginate.ts";
import { Pauses } from "../common/pauses.ts";
import { SlackClient } from "./client.ts";
import { channelProblem, diagnose, tokenProblem } from "./diagnosis.ts";
import { EditBudget } from "./edit-budget.ts";
import { download, upload } from "./files.ts";
import { installationFindings } from "./installation.ts";
import { listenToSlack } from "./listener.ts";
import { post, rewrite } from "./posting.ts";
import { ReadBack } from "./read-back.ts";
import { fitsOnePost } from "./render.ts";
import { SLACK, type SlackSettings } from "./settings.ts";
import { StatusLine } from "./status.ts";
import { SlackStreaming } from "./streaming.ts";
import { slackSurfaces } from "./surfaces.ts";
import { Workspace } from "./workspace.ts";

export function createSlack(settings: SlackSettings, state: AdapterStore, log: Log): Platform {
  const client = new SlackClient(settings, new Pauses(state));
  const workspace = new Workspace(client);
  const readBack = new ReadBack(client, () => workspace.installation());
  const statusLine = new StatusLine(client, log);
  return {
    listen: (intake) => listenToSlack({ settings, client, workspace, state, log }, intake),
    adapter: {
      platform: SLACK,
      profile: (user) => workspace.profile(user),
      readers: (channel, options) => workspace.readers(channel, options),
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
        const [, channel = "", timestamp = ""] = messageKey.split(":");
        await client.reactions.add({ channel, timestamp, name: "+1" });
      },
      showBusy: (messageKey, place) => statusLine.show(messageKey, place),
      streaming: new SlackStreaming(client, readBack, new EditBudget(state)),
      surfaces: slackSurfaces(client, workspace),
      tokenProblem: () => tokenProblem(client),
      diagnose: async () => [...(await diagnose(client, settings)), ...(await installationFindings(client))],
      channelProblem: (channel) => channelProblem(client, channel),
      channels: () => workspace.channels(),
      findSent: (to, marker, since) => readBack.findMarked(to, marker, since),
    },
  };
}
