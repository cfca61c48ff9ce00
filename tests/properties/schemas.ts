import fc from "fast-check";

const NAMES = ["a", "b", "c", "x-1", "constructor"];
const PATTERNS = ["^a", "b$", "^[a-z]+$", "^[a-z0-9]*$", "^.{2}$", "[0-9]", "^x-", "^(?!a)", "^(ab)+$"];
const VALUES = [null, true, false, 0, 1, 2, 0.5, "", "a", "b", "ab", [], [1], {}, { a: 1 }];
const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];
const REFERENCES = ["#", "#/$defs/First", "#/$defs/Second", "#second"];

const name = fc.constantFrom(...NAMES);
const names = fc.subarray(NAMES, { minLength: 1, maxLength: 2 });
const count = fc.integer({ min: 0, max: 3 });
const bound = fc.constantFrom(-1, 0, 0.5, 1, 2, 3, 10);
const pattern = fc.constantFrom(...PATTERNS);

const merged = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
const plain = (record) => fc.record(record, { noNullPrototype: true });
const mapOf = (key, value, maxKeys) =>
  fc.dictionary(key, value, { minKeys: 1, maxKeys, noNullPrototype: true });

/** Up to `most` of the keywords. */
function someOf(keywords, most = 2) {
  const one = fc.oneof(...Object.entries(keywords).map(([keyword, value]) => plain({ [keyword]: value })));
  return fc.array(one, { maxLength: most }).map((objects) => Object.assign({}, ...objects));
}

/** A `type` that is usually there, sometimes in a list, and sometimes left out. */
function typed(...types) {
  const type = fc.constantFrom(...types);
  return fc.oneof(
    { weight: 5, arbitrary: plain({ type }) },
    plain({ type: fc.tuple(type, fc.constantFrom(...TYPES)).map((pair) => [...new Set(pair)]) }),
    fc.constant({}),
  );
}

const notes = someOf({ description: fc.constantFrom("One.", "Two."), default: fc.boolean() });
const strings = merged(typed("string"), someOf({ minLength: count, maxLength: count, pattern }));
const scalars = fc.oneof(
  strings,
  merged(
    typed("integer", "number"),
    someOf({
      minimum: bound,
      maximum: bound,
      exclusiveMinimum: bound,
      exclusiveMaximum: bound,
      multipleOf: fc.constantFrom(0.1, 0.25, 0.5, 2, 3),
    }),
  ),
  plain({ type: fc.constantFrom(...TYPES) }),
  fc.oneof(
    plain({ const: fc.constantFrom(...VALUES) }),
    plain({ enum: fc.subarray(VALUES, { minLength: 1, maxLength: 4 }) }),
    plain({ type: fc.constant("string"), enum: fc.subarray(["a", "b", "ab", ""], { minLength: 1 }) }),
    plain({ type: fc.constantFrom("string", "integer"), nullable: fc.constant(true) }),
  ),
);

/** `member` is the schema of a value's part, and `same` another schema for the value itself. */
function keywordsOver(member, same) {
  const branches = fc.array(same, { minLength: 1, maxLength: 3 });
  const rest = fc.oneof(fc.boolean(), member);
  const arrays = merged(
    typed("array"),
    someOf({ items: member }, 1),
    someOf({
      items: rest,
      prefixItems: fc.array(member, { minLength: 1, maxLength: 2 }),
      minItems: count,
      maxItems: count,
      uniqueItems: fc.constant(true),
      unevaluatedItems: rest,
    }),
    fc.oneof(
      { weight: 4, arbitrary: fc.constant({}) },
      merged(plain({ contains: member }), someOf({ minContains: count, maxContains: count }, 1)),
    ),
  );
  const objectKeywords = merged(
    someOf({ required: names, additionalProperties: rest }),
    someOf({
      patternProperties: mapOf(pattern, member, 2),
      propertyNames: strings,
      minProperties: count,
      maxProperties: count,
      dependentRequired: mapOf(name, names, 1),
      dependentSchemas: mapOf(name, same, 1),
      unevaluatedProperties: rest,
    }, 1),
  );
  const properties = plain({ properties: mapOf(name, member, 3) });
  const objects = merged(typed("object"), fc.oneof(properties, properties, fc.constant({})), objectKeywords);
  const logic = fc.oneof(
    plain({ anyOf: branches }),
    plain({ oneOf: branches }),
    plain({ allOf: branches }),
    plain({ not: same }),
    fc.record({ if: same, then: same, else: same }, { requiredKeys: ["if", "then"], noNullPrototype: true }),
  );
  return { arrays, objects, logic, properties, objectKeywords };
}

/** A `$ref` is free only below a value's part: a loop that consumes nothing has no meaning. */
function schemasOfDepth(depth: number) {
  const reference = merged(plain({ $ref: fc.constantFrom(...REFERENCES) }), someOf({ maxLength: count }, 1));
  const rare = (arbitrary, common) => fc.oneof({ weight: 6, arbitrary: common }, arbitrary);
  if (depth === 0) {
    const same = rare(merged(scalars, notes), scalars);
    return { same, member: rare(fc.oneof(reference, fc.boolean()), same) };
  }
  const below = schemasOfDepth(depth - 1);
  const { arrays, objects, logic } = keywordsOver(below.member, below.same);
  const bare = fc.oneof(scalars, scalars, arrays, objects, logic, merged(fc.oneof(scalars, objects), logic));
  const same = rare(merged(bare, notes), bare);
  return { same, member: rare(reference, same) };
}

function withDefinitions(body) {
  const { same } = schemasOfDepth(1);
  return fc.tuple(body, same, same).map(([root, First, second]) => {
    const $defs = { First, Second: { ...second, $anchor: "second" } };
    return JSON.parse(JSON.stringify(JSON.stringify(root).includes("$ref") ? { ...root, $defs } : root));
  });
}

/** Documents of any type that use every keyword the engine reasons about. */
export const anySchemas = withDefinitions(schemasOfDepth(2).same);

const top = keywordsOver(schemasOfDepth(2).member, schemasOfDepth(1).same);

/** Documents shaped like a tool's schema: an object with declared properties. */
export const toolSchemas = withDefinitions(merged(
  fc.constant({ type: "object" }),
  top.properties,
  fc.oneof(fc.constant({}), top.objectKeywords),
  fc.oneof({ weight: 6, arbitrary: fc.constant({}) }, top.logic),
));
