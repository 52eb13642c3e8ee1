import { Moon, Phone } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TeamMember, Team as TeamState } from "../../../operations-types.ts";
import { Avatar, Problem } from "../../ui/blocks.tsx";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { Time } from "../../ui/time.tsx";
import { hrefOf } from "../address.ts";
import { useCommand, useLive } from "../api.ts";
import { Frame } from "../frame.tsx";
import { LoadState } from "../load-state.tsx";
import { useMe } from "../me.ts";
import { zoneInWords } from "./period.tsx";

interface Props {
  member: TeamMember;
  team: TeamState;
  reload(): void;
}

function AwayDialog({ member, team, reload, onClose }: Props & { onClose(): void }): VNode {
  const [until, setUntil] = useState(team.tomorrow);
  const { run, problem, isBusy } = useCommand("team", reload);
  async function markAway(): Promise<void> {
    if (await run({ id: member.id, isAway: true, until: until || undefined })) onClose();
  }
  return (
    <Dialog title={`Mark ${member.name} away`} onClose={onClose}>
      <DialogForm yes="Mark away" problem={problem} isBusy={isBusy} onSubmit={markAway} onCancel={onClose}>
        <p>
          Someone who is away is given no new tickets and is not on call. The tickets that they have stay with
          them.
        </p>
        <label class="field">
          <span>Back on</span>
          <input
            type="date"
            autofocus
            min={team.tomorrow}
            value={until}
            onInput={(event) => setUntil(event.currentTarget.value)}
          />
        </label>
        <p class="quiet small">
          The absence ends when the desk opens on that day ({zoneInWords(team.zone)}). With no day, it lasts
          until they are marked back.
        </p>
      </DialogForm>
    </Dialog>
  );
}

function Member(props: Props): VNode {
  const { id, name, platform, isAway, backAt, isOnCall, openTickets } = props.member;
  const me = useMe();
  const [isAsking, setAsking] = useState(false);
  const back = useCommand("team", props.reload);
  const label = isAway ? "Mark back" : "Mark away";
  return (
    <li>
      <Avatar name={name} isStaff />
      <div class="grows">
        <div class="row">
          <b>
            {name}
            {id === me.id && " (you)"}
          </b>
          {isOnCall && (
            <span class="badge accent">
              <Phone />
              On call
            </span>
          )}
          {isAway && (
            <span class="badge caution">
              <Moon />
              {backAt ? "Away until " : "Away"}
              {backAt && <Time at={backAt} />}
            </span>
          )}
        </div>
        <p class="quiet small">
          {platform} ·{" "}
          <a href={hrefOf("inbox/all", { assignee: id })}>
            {openTickets.toLocaleString()} open {openTickets === 1 ? "ticket" : "tickets"}
          </a>
        </p>
        <Problem text={back.problem} />
      </div>
      {(id === me.id || me.role === "lead") && (
        <button
          type="button"
          aria-label={`${label}: ${name}`}
          onClick={() => (isAway ? back.run({ id, isAway: false }) : setAsking(true))}
        >
          {label}
        </button>
      )}
      {isAsking && <AwayDialog {...props} onClose={() => setAsking(false)} />}
    </li>
  );
}

function onCallInWords({ members, hasRota }: TeamState): string {
  if (!hasRota) return "Nobody is on call. Whoever runs Deskhand can add a rota to its policy file.";
  const onCall = members.find(({ isOnCall }) => isOnCall);
  return `${onCall?.name ?? "Nobody on the team"} is on call. The rota is set in the policy file.`;
}

export function Team(): VNode {
  const live = useLive<TeamState>("team", { desk: true, tickets: true });
  const { value: team, reload } = live;
  return (
    <Frame title="Team" about={team ? onCallInWords(team) : "Who is here, away and on call."}>
      <LoadState {...live} />
      {team && (
        <ul class="card lines">
          {team.members.map((member) => (
            <Member key={member.id} member={member} team={team} reload={reload} />
          ))}
        </ul>
      )}
    </Frame>
  );
}
