import { dnsLabel } from '@berth/application';
import { Refused } from '@berth/commands';
import { type File, initApplication } from '@berth/init';
import { useState } from 'react';
import { plural } from '@/ui/format.ts';
import { adopt } from '../manifest/adopt.ts';
import { cleanManifest, type Manifest } from '../manifest/clean.ts';
import { type Imported, importManifests } from '../manifest/import.ts';
import { isSame } from '../manifest/tree.ts';
import { ManifestError, toYaml } from '../manifest/yaml.ts';
import type { DraftState } from './use-draft.ts';

interface Typed {
  text: string;
  /** The draft that this text stands for. Once the form has changed the draft, the text is out of date. */
  manifest: Manifest;
  /** The draft's namespace before this text was typed. */
  namespace: unknown;
  found: Imported[];
  chosen: number;
  /** What the import changed or left out. They outlast the text, since they are still true of the draft. */
  notes: string[];
  error?: string;
}

export interface YamlText extends Typed {
  change: (text: string, chosen?: number) => void;
  /** From a Procfile, a Compose file and a .env. */
  start: (files: File[]) => void;
  discard: () => void;
}

/** The YAML view's text. It stays as typed, comments and all, until the form changes the draft. */
export function useYamlText(manifest: Manifest, exists: boolean, replace: DraftState['replace']): YamlText {
  const [typed, setTyped] = useState<Typed>();
  const { name, namespace } = manifest.metadata;
  const rendered = (): Typed => ({
    text: toYaml(manifest),
    manifest,
    namespace,
    found: [],
    chosen: 0,
    notes: typed?.notes ?? [],
  });
  const current = typed && isSame(typed.manifest, manifest) ? typed : rendered();

  function start(files: File[], text = current.text): void {
    try {
      if (exists) throw new Refused('These files make a new Application. For their variables, use the Config tab.');
      const made = initApplication(files, { name: dnsLabel.safeParse(name).data ?? 'app' });
      const next = cleanManifest({ ...made.manifest, metadata: { ...made.manifest.metadata, namespace } });
      const count = Object.keys(made.variables).length;
      const notes = [
        ...made.notes,
        ...(count > 0 ? [`${plural(count, 'variable')} will go into the configuration. The form has them.`] : []),
      ];
      setTyped({ ...rendered(), text: toYaml(next), manifest: next, notes });
      replace(next, made.variables);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      setTyped({ ...current, text, found: [], error: error.message });
    }
  }

  function change(text: string, wanted = current.chosen): void {
    if (/^services:/m.test(text) && !/^kind:/m.test(text)) return start([{ name: 'compose.yaml', text }], text);
    try {
      const found = importManifests(text);
      const chosen = found[wanted] ? wanted : 0;
      const next = adopt(found[chosen] ?? found[0], { exists, name, namespace: current.namespace });
      setTyped({ ...next, text, namespace: current.namespace, found, chosen });
      replace(next.manifest);
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
      setTyped({ ...current, text, found: [], chosen: wanted, error: error.message });
    }
  }

  return { ...current, change, start, discard: () => setTyped(rendered()) };
}
