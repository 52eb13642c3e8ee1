import type { VNode } from "preact";
import type { IncidentRow } from "../../../incident-types.ts";
import { Dialog, DialogForm } from "../../ui/dialog.tsx";
import { go } from "../address.ts";
import { useIncidentCommand } from "./changes.ts";

/** Renames the incident, or with none opens one. */
export function TitleDialog({ incident, onClose }: { incident?: IncidentRow; onClose(): void }): VNode {
  const { ask, problem, isBusy } = useIncidentCommand();
  async function submit({ title }: Record<string, unknown>): Promise<void> {
    const receipt = await ask(
      incident
        ? { action: "incident_rename", incidentId: incident.id, title }
        : { action: "incident_open", title },
    );
    if (receipt) onClose();
    if (receipt?.incidentId) go(`#incidents/${receipt.incidentId}`);
  }
  return (
    <Dialog title={incident ? "Rename the incident" : "Open an incident"} onClose={onClose}>
      <DialogForm
        yes={incident ? "Rename" : "Open incident"}
        problem={problem}
        isBusy={isBusy}
        onSubmit={submit}
        onCancel={onClose}
      >
        <label class="field">
          <span>Title</span>
          <input
            name="title"
            dir="auto"
            autocomplete="off"
            autofocus
            required
            defaultValue={incident?.title}
          />
        </label>
        <p class="quiet small">
          Say what is broken, as a customer would. Whoever reports that while it is open is linked, and told
          that the problem is known. Only staff see the title.
        </p>
      </DialogForm>
    </Dialog>
  );
}
