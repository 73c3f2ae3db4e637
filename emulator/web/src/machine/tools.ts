// The worker that answers the editor and the menus, so that neither has to wait for a running machine.

import { signal } from "@preact/signals";
import type { Catalogue } from "../model";
import { MachineWorker } from "./client";

export const tools = new MachineWorker();

/** Empty until the module has loaded. */
export const catalogue = signal<Catalogue>({ examples: [], pictures: [], operators: [], mcpFiles: [], keys: {} });

export async function loadCatalogue(): Promise<Catalogue> {
  if (catalogue.value.examples.length === 0) catalogue.value = await tools.call("catalogue");
  return catalogue.value;
}
