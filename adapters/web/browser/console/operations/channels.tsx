import { Hash } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChannelPage, ChannelRow } from "../../../operations-types.ts";
import { Empty } from "../../ui/blocks.tsx";
import { go, hrefOf, type PageAddress, queryText } from "../address.ts";
import { useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { useLastLoaded } from "../last-loaded.ts";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { Pager } from "../pager.tsx";
import { LinkDialog, ModeDialog } from "./channel-dialogs.tsx";
import { MODE_WORDS } from "./modes.ts";
import "./channels.css";

function Belonging({ account, isForStaff }: ChannelRow): VNode {
  if (account) return <a href={`#customers/${account.id}`}>{account.name}</a>;
  return <span>{isForStaff ? "For staff" : "Linked to no account"}</span>;
}

function Channel({ channel, reload }: { channel: ChannelRow; reload(): void }): VNode {
  const { name, platform, mode, account, isForStaff } = channel;
  const isLead = useMe().role === "lead";
  const [asking, ask] = useState<"mode" | "link" | null>(null);
  const dialog = { channel, reload, onClose: () => ask(null) };
  return (
    <li>
      <div class="grows">
        <b>#{name}</b>
        <p class="quiet small">
          {platform} · <Belonging {...channel} />
        </p>
      </div>
      <div class="channel-mode">
        {MODE_WORDS[mode].name}
        <p class="quiet small">{MODE_WORDS[mode].meaning}</p>
      </div>
      {isLead && (
        <div class="row channel-controls">
          {!account && !isForStaff && (
            <button type="button" aria-label={`Link account: ${name}`} onClick={() => ask("link")}>
              Link account
            </button>
          )}
          <button type="button" aria-label={`Change mode: ${name}`} onClick={() => ask("mode")}>
            Change mode
          </button>
        </div>
      )}
      {asking === "mode" && <ModeDialog {...dialog} />}
      {asking === "link" && <LinkDialog {...dialog} />}
    </li>
  );
}

export function Channels(address: PageAddress): VNode {
  const { q = "", page } = address.query;
  const channels = useLive<ChannelPage>(`channels/list${queryText({ q, page })}`, {
    desk: true,
    accounts: true,
  });
  const value = useLastLoaded(channels.value);
  const isLead = useMe().role === "lead";
  function find(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    go(hrefOf("channels", { q: String(new FormData(event.currentTarget).get("q")).trim() }));
  }
  return (
    <Frame
      title="Channels"
      about={`When the bot speaks in each channel, and whose channel it is.${isLead ? "" : " A lead can change these."}`}
      topOn={page}
    >
      <form class="view-choices" onSubmit={find}>
        <input
          key={q}
          type="search"
          name="q"
          defaultValue={q}
          aria-label="A channel's name"
          placeholder="A channel's name"
        />
        <button type="submit">Find</button>
      </form>
      <LoadState {...channels} value={value} />
      {value?.unreachable.map((platform) => (
        <p key={platform} class="notice caution">
          {platform} did not answer, so some of its channels are missing here.
        </p>
      ))}
      {value?.total === 0 && (
        <Empty icon={Hash} title={q ? "No channel has that name" : "No channels yet"}>
          Invite the bot to a channel in Slack or Teams, and it shows here.
        </Empty>
      )}
      {value && value.total > 0 && (
        <ul class="card lines wraps">
          {value.rows.map((channel) => (
            <Channel key={channel.id} channel={channel} reload={channels.reload} />
          ))}
        </ul>
      )}
      {value && <Pager of="channels" list={value} hrefOf={(page) => hrefOf("channels", { q, page })} />}
    </Frame>
  );
}
