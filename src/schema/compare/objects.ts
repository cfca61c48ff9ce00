import { pointerTo } from "../json.ts";
import { OBJECT } from "../logic/kinds.ts";
import type { Term } from "../logic/term.ts";
import { propertyPath } from "../path.ts";
import { keysIn, namesIn } from "../read/node.ts";
import { declaredNames, propertyShape, requiredNames, type Shape, shapeOf, termOf } from "../shape.ts";
import { conditionalParts } from "../variants.ts";
import type { Place, Walk } from "./edit.ts";
import type { Form, Pair } from "./pairing.ts";
import { summaryOf } from "./summary.ts";
import { compareUndeclared } from "./undeclared.ts";

/** What one side says of an object's properties. */
interface Side {
  shape: Shape;
  declared: Set<string>;
  required: Set<string>;
  /** Declared only under a condition. */
  conditional: Shape;
  /** Declared here, under a condition, or by a form that this one was split from or merged with. */
  known: Set<string>;
}

function sideOf(shape: Shape, siblings: Form[]): Side {
  const conditional = shapeOf(conditionalParts(shape));
  const everywhere = [shape, conditional, ...siblings.map((sibling) => sibling.shape)];
  const known = new Set(everywhere.flatMap((each) => [...declaredNames(each)]));
  return { shape, declared: declaredNames(shape), required: requiredNames(shape), conditional, known };
}

/** Records the properties that came, went or changed in being required, and queues those that stayed. */
export function compareObjects({ place, oldSiblings, newSiblings }: Pair, walk: Walk): void {
  const { terms } = walk.engine;
  const [old, current] = [sideOf(place.before, oldSiblings), sideOf(place.after, newSiblings)];
  const named = [old, current].flatMap(({ shape }) =>
    shape.parts.flatMap(({ rules }) => keysIn(rules.properties))
  );
  const names = [
    ...new Set([...named, ...old.known, ...old.required, ...current.declared, ...current.required]),
  ]
    .sort();
  for (const name of names) {
    const [wasThere, isThere] = [old, current].map((side) =>
      side.declared.has(name) || side.required.has(name)
    );
    const isGone = !current.known.has(name) && !current.required.has(name);
    if (isGone && (old.declared.has(name) || declaredNames(old.conditional).has(name))) {
      recordRemoved(place, name, old, walk);
    } else if (current.declared.has(name) && !wasThere && !old.known.has(name)) {
      recordAdded(place, name, old, current, walk);
    } else {
      if (old.required.has(name) !== current.required.has(name)) {
        recordRequired(place, name, old, current, walk);
      }
      // What only a condition or a sibling form declares is compared there, if anywhere.
      if ((!wasThere && old.known.has(name)) || (!isThere && current.known.has(name))) continue;
      const [before, after] = [propertyShape(old.shape, name), propertyShape(current.shape, name)];
      walk.visit(
        place,
        (value) => terms.property(name, value),
        before,
        after,
        propertyPath(place.path, name),
      );
    }
  }
  compareUndeclared(place, [...new Set([...names, ...current.known])], walk);
}

function declarationOf({ parts }: Shape, name: string): string | undefined {
  const part = parts.find(({ rules }) => keysIn(rules.properties).includes(name));
  return part && pointerTo(`${part.pointer}/properties`, name);
}

function absent(name: string, { engine: { terms } }: Walk): Term {
  return terms.and([terms.kinds(OBJECT), terms.not(terms.property(name))]);
}

function recordRemoved(place: Place, name: string, old: Side, walk: Walk): void {
  const { engine, engine: { terms } } = walk;
  const holder = old.declared.has(name) ? old.shape : old.conditional;
  const before = summaryOf(propertyShape(holder, name), engine);
  const conditional = place.variant !== undefined || holder !== old.shape;
  walk.record(place, {
    type: "property_removed",
    name,
    before,
    oldPointer: declarationOf(holder, name),
    conditional,
  }, {
    lost: terms.property(name, terms.not(termOf(propertyShape(place.after, name), engine))),
    gained: old.required.has(name) ? absent(name, walk) : undefined,
    covers: terms.property(name),
  });
}

function recordAdded(place: Place, name: string, old: Side, current: Side, walk: Walk): void {
  const { engine, engine: { terms } } = walk;
  const shape = propertyShape(current.shape, name);
  const [oldValue, newValue] = [termOf(propertyShape(old.shape, name), engine), termOf(shape, engine)];
  // The name was in use before only if the old schema said what such a property holds, or declared none at all.
  const wasTyped = oldValue !== terms.always && oldValue !== terms.never;
  const wasFreeForm = place.path !== null && old.known.size === 0;
  const required = current.required.has(name);
  const newPointer = declarationOf(current.shape, name);
  walk.record(
    place,
    {
      type: "property_added",
      name,
      after: summaryOf(shape, engine),
      newPointer,
      required,
      conditional: place.variant !== undefined,
    },
    {
      lost: required
        ? absent(name, walk)
        : wasTyped || wasFreeForm
        ? terms.property(name, terms.not(newValue))
        : undefined,
      gained: wasTyped ? terms.property(name, terms.not(oldValue)) : undefined,
      covers: terms.property(name),
    },
  );
}

function recordRequired(place: Place, name: string, old: Side, current: Side, walk: Walk): void {
  const listIn = ({ shape }: Side): string | undefined => {
    const part = shape.parts.find(({ rules }) => namesIn(rules.required).includes(name));
    return part && `${part.pointer}/required`;
  };
  const isRequired = current.required.has(name);
  walk.record(place, {
    type: isRequired ? "required_added" : "required_removed",
    name,
    keyword: "required",
    before: !isRequired,
    after: isRequired,
    oldPointer: listIn(old),
    newPointer: declarationOf(current.shape, name) ?? listIn(current),
  }, isRequired ? { lost: absent(name, walk) } : { gained: absent(name, walk) });
}
