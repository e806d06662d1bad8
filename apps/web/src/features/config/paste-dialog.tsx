import { variablesOf } from '@berth/commands';
import { ClipboardPaste } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/ui/button.tsx';
import { Dialog } from '@/ui/dialog.tsx';
import { plural } from '@/ui/format.ts';
import { Field } from '@/ui/inputs.tsx';

type Values = Record<string, string>;

function read(text: string): { values?: Values; error?: string } {
  try {
    return { values: variablesOf(text) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

export function PasteButton({
  onAdd,
  disabledReason,
}: {
  onAdd: (values: Values) => void;
  disabledReason?: string;
}): ReactNode {
  const [text, setText] = useState<string>();
  const { values = {}, error } = read(text ?? '');
  const count = Object.keys(values).length;
  function add(): void {
    if (count === 0) return;
    onAdd(values);
    setText(undefined);
  }
  return (
    <>
      <Button icon={ClipboardPaste} disabledReason={disabledReason} onClick={() => setText('')}>
        Paste a .env
      </Button>
      {text !== undefined && (
        <Dialog
          wide
          title="Paste a .env"
          description="Nothing is saved yet. Quotes and comments are read as dotenv reads them, and no $ is expanded."
          onClose={() => setText(undefined)}
          onSubmit={add}
          actions={
            <Button
              type="submit"
              variant="primary"
              disabledReason={error ?? (count === 0 ? 'It has no variable.' : undefined)}
            >
              Add {plural(count, 'variable')}
            </Button>
          }
        >
          <Field label="The file's text" error={error} hideLabel>
            {(control) => (
              <textarea
                {...control}
                rows={12}
                spellCheck={false}
                autoComplete="off"
                placeholder="NAME=value"
                className="control block h-auto py-2 font-mono text-xs/5"
                value={text}
                onChange={({ target }) => setText(target.value)}
              />
            )}
          </Field>
        </Dialog>
      )}
    </>
  );
}
