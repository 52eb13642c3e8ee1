import { launch } from "./launcher.ts";
import { readSettings } from "./settings.ts";

// Built as `/chat.js`, the script that puts the chat on a site.

const tag = document.currentScript as HTMLScriptElement;
const settings = readSettings(tag);

// A site may add the tag again, as for another visitor. The last one's chat and listeners must not stay.
const startEvent = `deskhand-chat ${settings.origin}`;
const replaced = new AbortController();
const { signal } = replaced;
dispatchEvent(new Event(startEvent));
addEventListener(startEvent, () => replaced.abort(), { signal });

if (document.body) launch(tag, settings, signal);
else addEventListener("DOMContentLoaded", () => launch(tag, settings, signal), { signal });
