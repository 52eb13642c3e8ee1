import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MODES } from "../../../../../src/domain/modes.ts";
import type { ChannelRow } from "../../../operations-types.ts";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { useCommand } from "../api.ts";
import { AccountPicker } from "../records/account-picker.tsx";
import { MODE_WORDS } from "./modes.ts";

interface Props {
  channel: ChannelRow;
  reload(): void;
  onClose(): void;
}

export function ModeDialog({ channel, reload, onClose }: Props): VNode {
  const [mode, setMode] = useState(channel.mode);
  const { run, problem, isBusy } = useCommand("channels", reload);
  async function save(): Promise<void> {
    if (await run({ id: channel.id, mode })) onClose();
  }
  return (
    <Dialog title={`The bot in #${channel.name}`} onClose={onClose}>
      <DialogForm yes="Save" problem={problem} isBusy={isBusy} onSubmit={save} onCancel={onClose}>
        <fieldset class="mode-choices" aria-label="Mode">
          {MODES.map((one) => (
            <label key={one}>
              <input
                type="radio"
                name="mode"
                checked={one === mode}
                autofocus={one === channel.mode}
                onChange={() => setMode(one)}
              />
              <b>{MODE_WORDS[one].name}</b>
              <span class="quiet">{MODE_WORDS[one].meaning}</span>
            </label>
          ))}
        </fieldset>
      </DialogForm>
    </Dialog>
  );
}

/** A link shows an account's tickets to the channel, so picking one only leads to the question. */
export function LinkDialog({ channel, reload, onClose }: Props): VNode {
  const [account, setAccount] = useState(channel.proposed);
  const { run, problem, isBusy } = useCommand("channels/link", reload);
  async function link(): Promise<void> {
    if (await run({ id: channel.id, accountId: account?.id })) onClose();
  }
  return (
    <Dialog title={`Link #${channel.name} to an account`} onClose={onClose}>
      {account ? (
        <DialogForm yes="Link" problem={problem} isBusy={isBusy} onSubmit={link} onCancel={onClose}>
          <p>
            {account === channel.proposed && "By its name, it may be "}
            <b>{account.name}</b> (account {account.id}).{" "}
            <button type="button" class="link" autofocus onClick={() => setAccount(null)}>
              Choose another
            </button>
          </p>
          <p class="notice caution">
            Once it is linked, the outsiders in this channel can see that account's tickets, and the bot may
            answer there without being mentioned.
          </p>
        </DialogForm>
      ) : (
        <AccountPicker onPick={setAccount} />
      )}
    </Dialog>
  );
}
