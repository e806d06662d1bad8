import { kindOf } from '@berth/init';
import { Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { toast } from 'sonner';
import { Button } from '@/ui/button.tsx';
import { Card } from '@/ui/card.tsx';
import { YamlView } from '@/ui/yaml-view.tsx';
import { MAX_MANIFEST_SIZE, TOO_LARGE } from '../manifest/yaml.ts';
import type { YamlText } from './use-yaml-text.ts';

/** Unlike file.text(), a FileReader follows the byte order mark of the UTF-16 that PowerShell writes. */
const readFile = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(new Error(`${file.name} could not be read.`)));
    reader.readAsText(file);
  });

export function YamlSection({ yaml }: { yaml: YamlText }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);

  async function upload(files: File[]): Promise<void> {
    if (files.some(({ size }) => size > MAX_MANIFEST_SIZE)) return void toast.error(TOO_LARGE);
    const texts = await Promise.all(files.map(async (file) => ({ name: file.name, text: await readFile(file) })));
    if (texts.length > 1 || texts.some(({ name }) => kindOf(name))) yaml.start(texts);
    else if (texts[0]) yaml.change(texts[0].text, 0);
  }

  return (
    <Card
      flush
      title="Manifest"
      description="Paste an Application, or Deployments and CronJobs. Or upload a Procfile, a Compose file and a .env together."
      action={
        <Button icon={Upload} onClick={() => picker.current?.click()}>
          Upload
        </Button>
      }
    >
      <YamlView label="Manifest" value={yaml.text} onChange={(text) => yaml.change(text)} />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        aria-label="Manifest file"
        onChange={({ target }) => {
          upload([...(target.files ?? [])]).catch((error: Error) => toast.error(error.message));
          target.value = '';
        }}
      />
    </Card>
  );
}
