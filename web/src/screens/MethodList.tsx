/** The experiment's steps, or its models, each with its form. */
import { useState } from "preact/hooks";
import type { Opened, Spec } from "../engine/types";
import { Form } from "../forms/Form";
import type { OfferedColumn } from "../forms/fields";
import { workbench } from "../locales/workbench";
import { addMethod } from "../state/actions";
import { useAnswer } from "../state/answers";
import { isLocked } from "../state/embedding";
import { change, setParameters } from "../state/experiment";
import { catalogue } from "../state/preferences";
import { report } from "../state/problem";
import { stale, trained, trainedPosition } from "../state/training";
import {
  chosenModel,
  chosenStep,
  openForm,
  showModel,
  showStep,
  tab,
  wantedModel,
} from "../state/views";
import { Icon, IconButton } from "./Icon";
import { MethodPicker } from "./MethodPicker";

type Kind = "steps" | "models";

export function MethodList({ kind, current }: { kind: Kind; current: Opened }) {
  const words = workbench.value;
  const [picking, setPicking] = useState(false);
  const editing = openForm.value?.[0] === kind ? openForm.value[1] : null;
  const setEditing = (position: number | null) => {
    openForm.value = position === null ? null : [kind, position];
  };
  const specs = current.experiment[kind];

  const add = (method: string) => {
    setPicking(false);
    addMethod(kind, method).catch(report);
  };
  return (
    <>
      {specs.length > 0 && (
        <ul class="methods">
          {specs.map((spec, position) => (
            <MethodItem
              key={`${position}${spec.method}`}
              {...{ kind, spec, position, current }}
              editing={editing === position}
              edit={(on) => setEditing(on ? position : null)}
            />
          ))}
        </ul>
      )}
      <button
        type="button"
        class="quiet add"
        hidden={isLocked(kind)}
        onClick={() => setPicking(true)}
      >
        <Icon name="plus" />
        {kind === "steps" ? words.addStep : words.addModel}
      </button>
      {picking && <MethodPicker kind={kind} onPick={add} onClose={() => setPicking(false)} />}
    </>
  );
}

interface ItemProps {
  kind: Kind;
  spec: Spec;
  position: number;
  current: Opened;
  editing: boolean;
  edit(on: boolean): void;
}

function MethodItem({ kind, spec, position, current, editing, edit }: ItemProps) {
  const words = workbench.value;
  const isModel = kind === "models";
  const declaration = catalogue.value.methods.find(({ id }) => id === spec.method);
  const { data, steps, seed } = current.experiment;
  const before = { data, seed, steps: steps.slice(0, isModel ? steps.length : position) };
  const columns = useAnswer<OfferedColumn[]>(
    "experiment.columns",
    editing ? { experiment: before } : null,
  );
  if (!declaration) return null;

  const name = (isModel && current.summary.names[position]) || declaration.title;
  const outcome = isModel ? trained.value?.outcomes[trainedPosition(position) ?? -1] : undefined;
  const isChosen = isModel
    ? chosenModel.value === position
    : tab.value === "prepare" && chosenStep.value === position;
  const rearrange = (edited: (list: Spec[]) => void) => {
    edit(false);
    // A second click while the engine is busy must not reach the neighbour that moves up.
    return change(
      (draft) =>
        draft[kind][position]?.method === spec.method &&
        draft[kind].length === current.experiment[kind].length &&
        edited(draft[kind]),
    );
  };
  const remove = async () => {
    const chosen = chosenModel.value;
    await rearrange((list) => list.splice(position, 1));
    if (isModel && position < chosen) wantedModel.value = chosen - 1;
  };
  const moveUp = () =>
    rearrange((list) => list.splice(position - 1, 0, ...list.splice(position, 1)));
  return (
    <li class={isChosen ? "method chosen" : "method"}>
      <div class="method-head">
        <button
          type="button"
          class="method-name"
          aria-current={isChosen}
          onClick={() => (isModel ? showModel : showStep)(position)}
        >
          <b>{name}</b>{" "}
          {outcome?.value && (
            <small class={stale.value ? "outdated" : ""}>
              {outcome.label} {outcome.value}
            </small>
          )}
        </button>
        {!isModel && position > 0 && !isLocked(kind) && (
          <IconButton name="up" label={words.moveUp(name)} onClick={moveUp} />
        )}
        <IconButton
          name="settings"
          label={words.settingsOf(name)}
          expanded={editing}
          onClick={() => edit(!editing)}
        />
        <IconButton
          name="close"
          disabled={isLocked(kind)}
          label={words.remove(name)}
          onClick={remove}
        />
      </div>
      {outcome?.error && !stale.value && <p class="help refused">{outcome.error}</p>}
      {editing && (
        <fieldset class="method-form" disabled={isLocked(kind)}>
          <p class="help">{declaration.summary}</p>
          <Form
            declaration={declaration}
            values={spec.params}
            columns={columns.result ?? []}
            set={(parameter, value) => setParameters([kind, position], { [parameter]: value })}
          />
        </fieldset>
      )}
    </li>
  );
}
