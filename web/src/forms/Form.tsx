/** A form made from declared parameters. */
import { useEffect, useId, useState } from "preact/hooks";
import type { Declaration, Json, Parameter, Values } from "../engine/types";
import { workbench } from "../locales/workbench";
import { same } from "../state/experiment";
import { explain } from "../state/problem";
import type { OfferedColumn } from "./fields";
import { FIELDS } from "./fields";

export interface FormProps {
  declaration: Declaration;
  values: Values;
  /** The columns that reach the method. */
  columns: OfferedColumn[];
  /** Rejects if the engine refuses the value. */
  set(name: string, value: Json): Promise<void>;
}

export function Form(props: FormProps) {
  const { parameters } = props.declaration;
  const values = {
    ...Object.fromEntries(parameters.map((each) => [each.name, each.default])),
    ...props.values,
  };
  const shown = parameters.filter(({ shown_when = {} }) =>
    Object.entries(shown_when).every(([name, allowed]) =>
      allowed.some((each) => same(each, values[name])),
    ),
  );
  const fields = (advanced: boolean) =>
    shown
      .filter((parameter) => !!parameter.advanced === advanced)
      .map((parameter) => (
        <Field
          key={parameter.name}
          parameter={parameter}
          value={values[parameter.name] ?? null}
          columns={props.columns}
          set={(value) => props.set(parameter.name, value)}
        />
      ));
  const folded = fields(true);
  return (
    <div class="form">
      {fields(false)}
      {folded.length > 0 && (
        <details class="more">
          <summary>{workbench.value.moreSettings}</summary>
          <div class="form">{folded}</div>
        </details>
      )}
    </div>
  );
}

interface FieldProps {
  parameter: Parameter;
  value: Json;
  columns: OfferedColumn[];
  set(value: Json): Promise<void>;
}

export function Field({ parameter, value, columns, set }: FieldProps) {
  const id = useId();
  const [error, setError] = useState<string | null>(null);
  const adopted = JSON.stringify(value);
  useEffect(() => setError(null), [adopted]);
  const propose = (next: Json) =>
    set(next).then(
      () => setError(null),
      (cause) => setError(explain(cause)),
    );
  const Input = FIELDS[parameter.kind];
  return (
    <div class={`field for-${parameter.kind}`} data-invalid={!!error}>
      <label for={id} id={`${id}-label`}>
        {parameter.label}
      </label>
      {Input && (
        <Input
          id={id}
          parameter={parameter}
          value={value}
          columns={columns}
          set={set}
          propose={propose}
        />
      )}
      {error ? (
        <p class="help refused" role="alert">
          {error}
        </p>
      ) : (
        <p class="help">{parameter.help}</p>
      )}
    </div>
  );
}
