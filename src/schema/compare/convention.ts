import type { Engine } from "../engine.ts";
import { ARRAY, OBJECT } from "../logic/kinds.ts";
import type { Term } from "../logic/term.ts";
import { keysIn } from "../read/node.ts";
import {
  declaredNames,
  itemShape,
  keyOf,
  namePatterns,
  prefixLength,
  propertyShape,
  requiredNames,
  type Shape,
  shapeOf,
  spellingsOf,
  undeclaredShape,
} from "../shape.ts";
import { conditionalParts, namesInConditions } from "../variants.ts";
import { type Form, formsOf } from "./pairing.ts";

/**
 * The values that someone working from a schema would write: those that hold, at every depth, only properties that
 * the schema declares or invites. JSON Schema tolerates any other, but nobody has a reason to send it.
 */
export function conventionalValues(root: Shape, engine: Engine): Term {
  const { terms } = engine;
  const byShape = new Map<string, Term>();

  function within(shape: Shape): Term {
    const isFlat = shape.parts.every(({ rules: { type } }) =>
      typeof type === "string" && type !== "object" && type !== "array"
    );
    if (isFlat) return terms.always;
    const key = keyOf(shape);
    const term = byShape.get(key) ?? terms.deferred(() => build(shape, false));
    byShape.set(key, term);
    return term;
  }

  function build(shape: Shape, isRoot: boolean): Term {
    const forms = formsOf(shape, engine);
    const fits = (form: Form): Term => forms.length > 1 ? form.term : terms.always;
    const objects = forms.filter(({ kinds }) => kinds & OBJECT).map((form) => ({
      form,
      ...namesOf(form.shape, isRoot),
    }));
    const names = [...new Set(objects.flatMap((object) => [...object.names]))];

    // A property has a reason to be there when the value fits some form that declares or invites it.
    const named = names.map((name) => {
      const reasons = objects.filter((object) => object.invites || object.names.has(name)).map(
        ({ form, conditional }) => {
          const value = conditional.has(name) ? terms.always : within(propertyShape(form.shape, name));
          return terms.and([fits(form), terms.ifProperty(name, value)]);
        },
      );
      return forms.length > 1 ? terms.implies(terms.property(name), terms.or(reasons)) : terms.and(reasons);
    });
    const others = objects.map(({ form, invites, patterns }) => {
      const rest = invites ? within(undeclaredShape(form.shape)) : terms.never;
      const matching = patterns.map((pattern) => {
        const key = terms.and([terms.otherName(names, []), terms.matches(pattern)]);
        return terms.everyMember(key, within(undeclaredShape(form.shape, pattern)));
      });
      return terms.and([fits(form), terms.everyMember(terms.otherName(names, patterns), rest), ...matching]);
    });
    const arrays = forms.filter(({ kinds }) => kinds & ARRAY).map((form) => {
      const leading = prefixLength(form.shape);
      const items = Array.from(
        { length: leading },
        (_, index) => terms.ifItem(index, within(itemShape(form.shape, index))),
      );
      return terms.and([
        fits(form),
        ...items,
        terms.everyItem(leading, within(itemShape(form.shape, leading))),
      ]);
    });
    return terms.and([
      ...named,
      terms.implies(terms.kinds(OBJECT), terms.or(others)),
      terms.implies(terms.kinds(ARRAY), terms.or(arrays)),
    ]);
  }

  return build(root, true);
}

interface Names {
  names: Set<string>;
  /** Those that a condition says more about. */
  conditional: Set<string>;
  patterns: string[];
  /** Whether properties of any other name are invited. */
  invites: boolean;
}

function namesOf(shape: Shape, isRoot: boolean): Names {
  const whole = shapeOf([...shape.parts, ...conditionalParts(shape)]);
  const conditional = namesInConditions(shape);
  const declared = declaredNames(whole);
  const named = whole.parts.flatMap(({ rules }) => keysIn(rules.properties));
  const names = new Set([...named, ...requiredNames(shape), ...conditional]);
  const invites = (declared.size === 0 && !isRoot) ||
    spellingsOf(whole, "additionalProperties", "unevaluatedProperties").some(({ value }) =>
      value !== false
    ) ||
    spellingsOf(whole, "propertyNames", "enum", "const").length > 0 ||
    spellingsOf(whole, "minProperties").some(({ value }) => Number(value) > names.size);
  return { names, conditional, patterns: namePatterns(whole), invites };
}
