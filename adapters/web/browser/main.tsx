import { render } from "preact";
import { Console } from "./console/console.tsx";
import { Demo } from "./demo.tsx";
import { Widget } from "./widget.tsx";

const Page = { console: Console, chat: Widget }[location.pathname.split("/")[1] ?? ""] ?? Demo;
render(<Page />, document.body);
