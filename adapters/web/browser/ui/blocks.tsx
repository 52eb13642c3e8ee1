import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

export function Avatar({ name, isStaff }: { name: string; isStaff?: boolean }): VNode {
  const initials = name.match(/(?<!\S)[\p{L}\p{N}]/gu) ?? [];
  return (
    <span class={isStaff ? "avatar staff" : "avatar"} aria-hidden="true">
      {initials.slice(0, 2).join("").toUpperCase()}
    </span>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}

/** Says why a place is empty, and what would fill it. */
export function Empty({ icon: Icon, title, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      <Icon />
      <b>{title}</b>
      {children && <div>{children}</div>}
    </div>
  );
}

/** A refusal or a failure. Put it beside the control that caused it. */
export function Problem({ text }: { text: string | null | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="notice alarm" role="alert">
      <CircleAlert />
      {text}
    </p>
  );
}

export function Done({ text }: { text: string | null | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="quiet small" role="status">
      {text}
    </p>
  );
}

/** Where it is too long for a line, it breaks before its @. */
export function EmailAddress({ address }: { address: string }): VNode {
  const at = Math.max(address.lastIndexOf("@"), 0);
  return (
    <>
      {address.slice(0, at)}
      <wbr />
      {address.slice(at)}
    </>
  );
}
