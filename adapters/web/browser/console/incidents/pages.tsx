import type { Pages } from "../pages.ts";
import { IncidentPage } from "./incident.tsx";
import { Overview } from "./overview.tsx";
import "./incidents.css";

export const INCIDENT_PAGES: Pages = {
  incidents: (address) =>
    address.name ? <IncidentPage key={address.name} {...address} /> : <Overview {...address} />,
};
