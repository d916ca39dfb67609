/** The input for each kind of parameter. The engine reads and checks whatever is typed. */
import type { ComponentType } from "preact";
import type { ColumnName, Json, Parameter, Spec } from "../engine/types";
import { workbench } from "../locales/workbench";
import { IconButton } from "../screens/Icon";
import { opened } from "../state/experiment";
import { catalogue, language } from "../state/preferences";
import { Form } from "./Form";
import { FilePicker, Select, TextBox, useOptimistic } from "./inputs";

const MOST_COSTED_CLASSES = 12;

interface Props {
  id: string;
  parameter: Parameter;
  value: Json;
  columns: OfferedColumn[];
  /** Sets the value, and shows a refusal under this field. */
  propose(value: Json): Promise<void>;
  /** Sets the value, and leaves a refusal to the caller. */
  set(value: Json): Promise<void>;
}

/** A value as a person would type it: 1/3 rather than its sixteen decimals. */
function typed(value: Json | undefined): string {
  if (typeof value !== "number") return `${value ?? ""}`;
  for (let bottom = 3; bottom <= 100 && `${value}`.length > 12; bottom++) {
    const top = Math.round(value * bottom);
    if (top / bottom === value) return `${top}/${bottom}`;
  }
  return language.value === "it" ? `${value}`.replace(".", ",") : `${value}`;
}

const listOf = <Item,>(value: Json) => (Array.isArray(value) ? (value as Item[]) : []);

/** A column that a form may offer: a feature, the target or the rows' names. */
export type OfferedColumn = ColumnName & { is_feature: boolean };

/** A parameter that asks for no kind only compares values, so it takes more than the features. */
const namesFor = ({ parameter: { kinds = [] }, columns }: Props) =>
  columns
    .filter(({ kind, is_feature }) => !kinds.length || (is_feature && kinds.includes(kind)))
    .map(({ name }) => name);

function NumberField({ id, parameter, value, propose }: Props) {
  const bounds = {
    type: "number",
    min: parameter.minimum ?? undefined,
    max: parameter.maximum ?? undefined,
  };
  const attributes = {
    ...(parameter.kind === "integer" ? bounds : { inputmode: "decimal" }),
    placeholder: parameter.optional ? workbench.value.unset : undefined,
  };
  return <TextBox id={id} value={typed(value)} onChange={propose} attributes={attributes} />;
}

function FlagField({ id, ...props }: Props) {
  const [value, propose] = useOptimistic(props.value, props.propose);
  return <input id={id} type="checkbox" checked={!!value} onChange={() => propose(!value)} />;
}

function NameField({ id, value, propose, names }: Props & { names: string[] }) {
  const options = [
    [null, workbench.value.automatic] as const,
    ...names.map((name) => [name, name] as const),
  ];
  return <Select<Json> id={id} value={value} options={options} onChange={propose} />;
}

function ColumnsField(props: Props) {
  const [chosen, propose] = useOptimistic(listOf<string>(props.value), props.propose);
  const toggled = (name: string) =>
    chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
  return (
    <fieldset class="ticks" aria-labelledby={`${props.id}-label`}>
      {[...new Set([...namesFor(props), ...chosen])].map((name) => (
        <label key={name} class="check">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={() => propose(toggled(name))}
          />
          {name}
        </label>
      ))}
    </fieldset>
  );
}

function MatrixField({ id, value, propose }: Props) {
  const text = listOf<Json[]>(value).map((row) => listOf<Json>(row).map(typed).join("  "));
  const read = (lines: string) => {
    // A comma before a space parts two numbers; any other is a decimal mark.
    const rows = lines.split("\n").map((line) => line.split(/,\s|[\s;]/).filter(Boolean));
    return lines.trim() ? rows.filter((row) => row.length) : null;
  };
  const attributes = { placeholder: workbench.value.matrixExample };
  return (
    <TextBox
      id={id}
      lines={4}
      value={text.join("\n")}
      onChange={(lines) => propose(read(lines))}
      attributes={attributes}
    />
  );
}

function CostsField({ id, value, propose }: Props) {
  const classes = opened.value?.summary.classes ?? [];
  if (classes.length > MOST_COSTED_CLASSES)
    return <p class="help">{workbench.value.tooManyClasses}</p>;
  const given = new Map(
    Object.entries(value ?? {}).map(([actual, row]) => [
      actual,
      new Map<string, Json>(Object.entries(row)),
    ]),
  );
  const cost = (actual: string, predicted: string) =>
    given.get(actual)?.get(predicted) ?? Number(actual !== predicted);
  const each = (make: (label: string) => Json) =>
    Object.fromEntries(classes.map((label) => [label, make(label)]));
  const change = (row: string, column: string, text: string) =>
    propose(
      each((actual) =>
        each((predicted) =>
          actual === row && predicted === column ? text : cost(actual, predicted),
        ),
      ),
    );
  return (
    <div class="scroller">
      <table class="costs" aria-labelledby={`${id}-label`}>
        <caption>{workbench.value.actualPredicted}</caption>
        <tbody>
          <tr>
            <td />
            {classes.map((label) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
          {classes.map((actual) => (
            <tr key={actual}>
              <th scope="row">{actual}</th>
              {classes.map((predicted) => (
                <td key={predicted}>
                  <TextBox
                    value={typed(cost(actual, predicted))}
                    onChange={(text) => change(actual, predicted, text)}
                    attributes={{ "aria-label": `${actual} → ${predicted}`, inputmode: "decimal" }}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function MethodField({ id, parameter, value, columns, set, propose }: Props) {
  const spec = value as Spec;
  const methods = catalogue.value.methods.filter(({ tasks }) =>
    tasks.some((task) => parameter.tasks?.includes(task)),
  );
  const declaration = methods.find((method) => method.id === spec.method);
  return (
    <div class="member">
      <Select
        id={id}
        label={parameter.label}
        value={spec.method}
        options={methods.map((method) => [method.id, method.title])}
        onChange={(method) => propose({ method, params: {} })}
      />
      {!!declaration?.parameters.length && (
        <details class="more">
          <summary>{workbench.value.settingsOf(declaration.title)}</summary>
          <Form
            declaration={declaration}
            values={spec.params}
            columns={columns}
            set={(name, inner) => set({ ...spec, params: { ...spec.params, [name]: inner } })}
          />
        </details>
      )}
    </div>
  );
}

function MethodsField(props: Props) {
  const words = workbench.value;
  const members = listOf<Spec>(props.value);
  const replaced = (at: number, ...next: Json[]) =>
    members.flatMap((each, position) => (position === at ? next : [each]));
  return (
    <div class="members">
      {members.map((member, at) => (
        <div key={at} class="member-row">
          <MethodField
            {...props}
            id={at ? `${props.id}-${at}` : props.id}
            value={member}
            set={(next) => props.set(replaced(at, next))}
            propose={(next) => props.propose(replaced(at, next))}
          />
          {members.length > 1 && (
            <IconButton
              name="close"
              label={words.remove(`${at + 1}`)}
              onClick={() => props.propose(replaced(at))}
            />
          )}
        </div>
      ))}
      <button
        type="button"
        class="quiet"
        onClick={() => props.propose([...members, members.at(-1) ?? null])}
      >
        {words.addMember}
      </button>
    </div>
  );
}

export const FIELDS: Record<string, ComponentType<Props>> = {
  integer: NumberField,
  real: NumberField,
  flag: FlagField,
  columns: ColumnsField,
  matrix: MatrixField,
  costs: CostsField,
  method: MethodField,
  methods: MethodsField,
  choice: ({ id, parameter, value, propose }) => (
    <Select<Json> id={id} value={value} options={parameter.options} onChange={propose} />
  ),
  text: ({ id, parameter, value, propose }) => (
    <TextBox id={id} value={`${value}`} lines={parameter.lines} onChange={propose} />
  ),
  // The last semicolon tells the engine that any comma is a decimal mark.
  numbers: ({ id, value, propose }) => (
    <TextBox
      id={id}
      value={listOf<Json>(value).map(typed).join("; ")}
      onChange={(text) => propose(language.value === "it" && !/,\s/.test(text) ? `${text};` : text)}
    />
  ),
  column: (props) => <NameField {...props} names={namesFor(props)} />,
  class_label: (props) => <NameField {...props} names={opened.value?.summary.classes ?? []} />,
  file: ({ id, value, propose }) => (
    <FilePicker id={id} source={`${value ?? ""}`} onChange={propose} />
  ),
};
