//! Argument binding: gives a function a prologue that takes one call shape's operands to its parameters.
//!
//! Whatever the shape decides is decided here, so `first` and `first(3)` are typed apart, and no array or
//! Hash is built unless the callee asks for one.

use crate::callee::Callee;
use ir::call::{BLOCK, Call, Hidden, Keywords, Positional, RECEIVER, Shape, Signature};
use ir::names::Names;
use ir::program::{Code, CodeKind, Origin};
use ir::{BlockId, Builder, FuncId, Function, Literal, ModuleId, Name, Op, Primitive, Program, Value};
use std::rc::Rc;

/// Bounds the shapes that a method can make by forwarding to itself.
const MOST_FORWARDED: usize = 64;

pub fn bind(program: &mut Program, id: FuncId, shape: &Shape, callee: &Callee) -> Function {
    let code = &program.code[id];
    let (home, as_closure) = if let Callee::Code(_, home) = *callee { (home, false) } else { (None, true) };
    let is_lenient = code.kind == CodeKind::Block && !matches!(callee, Callee::Body(_));
    let mark = mark(program, code);
    let mut b = Builder::new(code.func.site);
    b.func = code.func.clone();
    let body = std::mem::take(&mut b.func.entry);
    b.func.entry = b.block();
    b.enter(b.func.entry);
    let operands: Vec<Value> = (0..shape.operand_count()).map(|_| b.param()).collect();
    let mut binder = Binder {
        b,
        names: &mut program.names,
        code,
        signature: &code.signature,
        leading: Vec::new(),
        body,
        mark,
        is_lenient,
    };
    binder.bind_hidden(shape, &operands, home, as_closure);
    let (positional, keywords) = (&operands[shape.positional_operands()], &operands[shape.positional_operands().end..]);
    let mut shape = shape.clone();
    if let (true, Positional::Spread(count, _), []) = (program.marks_keywords, shape.positional, keywords) {
        if code.signature.forwards {
            shape.positional = Positional::Spread(count, None);
        } else {
            binder.bind_marked_keywords(&positional[..count], positional[count]);
        }
    }
    let actuals = binder.actuals(&shape, positional);
    binder.bind(actuals, &shape.keywords, keywords);
    binder.b.func.sort_blocks();
    binder.b.func
}

/// If `ruby2_keywords` could apply to the code: its place, and whether other such code has that place too.
fn mark(program: &Program, code: &Code) -> Option<[Literal; 2]> {
    let collects = |code: &Code| code.signature.rest.is_some() && code.signature.post.is_empty();
    let Origin::Line(file, line) = code.origin else { return None };
    (program.marks_keywords && collects(code)).then(|| {
        let count = program.code.values().filter(|other| other.origin == code.origin && collects(other)).count();
        [Literal::utf8(&format!("{}:{line}", &program.names[file])), Literal::bool(count > 1)]
    })
}

/// Positional arguments: some single values, then perhaps an array of unknown length.
#[derive(Clone)]
struct Actuals {
    singles: Vec<Value>,
    array: Option<Value>,
}

struct Binder<'a> {
    b: Builder,
    names: &'a mut Names,
    code: &'a Code,
    signature: &'a Signature,
    /// The block and the hidden arguments.
    leading: Vec<Value>,
    body: BlockId,
    mark: Option<[Literal; 2]>,
    /// A block takes any number of arguments.
    is_lenient: bool,
}

impl Binder<'_> {
    fn helper(&mut self, receiver: Value, name: &str, args: &[Value]) -> Value {
        self.b.helper(receiver, self.names.intern(name), args)
    }

    /// Calls a helper that raises.
    fn fail(&mut self, helper: &str, args: &[Value]) {
        let main = self.b.literal(Literal::module(ModuleId::MAIN));
        self.helper(main, helper, args);
    }

    fn bind_hidden(&mut self, shape: &Shape, operands: &[Value], home: Option<(ModuleId, Name)>, as_closure: bool) {
        let passed = |hidden| shape.hidden_operand(hidden).map(|operand| operands[operand]);
        let receiver =
            passed(Hidden::SelfValue).filter(|_| self.code.kind == CodeKind::Method).unwrap_or(operands[RECEIVER]);
        // With no phi between them, the search for unset fields can follow the receiver into the body.
        let formal = self.b.func.blocks[self.body].params.remove(RECEIVER);
        for block in self.b.func.blocks.values_mut() {
            block.rewrite_uses(|value| if value == formal { receiver } else { value });
        }
        self.leading = vec![operands[BLOCK]];
        for &hidden in &self.signature.hidden {
            let value = passed(hidden).unwrap_or_else(|| match (hidden, home) {
                _ if as_closure && (self.code.kind != CodeKind::Method || hidden == Hidden::Definee) => {
                    self.b.emit(Op::Get(self.names.intern(hidden.variable())), &[operands[RECEIVER]])
                }
                (Hidden::Home, Some((module, _))) => self.b.literal(Literal::module(module)),
                (Hidden::MethodName, Some((_, name))) => self.b.literal(Literal::symbol(name)),
                _ => self.b.nil(),
            });
            self.leading.push(value);
        }
    }

    fn actuals(&mut self, shape: &Shape, operands: &[Value]) -> Actuals {
        let Positional::Spread(count, length) = shape.positional else {
            return Actuals { singles: operands.to_vec(), array: None };
        };
        let mut singles = operands[..count].to_vec();
        singles.extend((0..length.unwrap_or(0)).map(|position| load(&mut self.b, operands[count], position)));
        Actuals { singles, array: length.is_none().then_some(operands[count]) }
    }

    /// Takes the array's last element as keywords if it is marked as such, and otherwise goes on.
    fn bind_marked_keywords(&mut self, singles: &[Value], array: Value) {
        let hash = self.helper(array, "__marked_keywords", &[]);
        let unmarked = self.b.guard(hash);
        let hash = self.b.emit(Op::Refine(ir::function::Refinement::Truthy(true)), &[hash]);
        let bounds = [0, 1].map(|count| self.b.integer(count));
        let array = Some(self.helper(array, "__middle", &bounds));
        self.bind(Actuals { singles: singles.to_vec(), array }, &Keywords::Spread, &[hash]);
        self.b.enter(unmarked);
    }

    fn bind(&mut self, mut actuals: Actuals, keywords: &Keywords, values: &[Value]) {
        if self.signature.forwards {
            return self.forward(actuals, keywords, values);
        }
        let takes_keywords = self.signature.takes_keywords();
        let hash = match keywords {
            Keywords::Each(names) if takes_keywords || names.is_empty() => {
                return self.enter_body(actuals, names, values, None);
            }
            Keywords::Each(names) => self.hash(names.iter().copied().zip(values.iter().copied())),
            Keywords::Spread => {
                // Inference sees that this is false for a Hash that nothing is ever stored in.
                let has_entries = self.helper(values[0], "__has_entries?", &[]);
                let is_empty = self.b.guard(has_entries);
                let has_entries = self.b.current;
                self.b.enter(is_empty);
                self.enter_body(actuals.clone(), &[], &[], None);
                self.b.enter(has_entries);
                if takes_keywords {
                    return self.enter_body(actuals, &[], &[], Some(values[0]));
                }
                values[0]
            }
        };
        if self.signature.rejects_keywords {
            return self.fail("__no_keywords_accepted", &[]);
        }
        if let Some(mark) = self.mark.clone() {
            let args = mark.map(|literal| self.b.literal(literal));
            self.helper(hash, "__mark_for", &args);
        }
        if actuals.array.is_some() {
            let array = self.joined(std::mem::take(&mut actuals.singles), actuals.array);
            self.helper(array, "__push", &[hash]);
            actuals.array = Some(array);
        } else {
            actuals.singles.push(hash);
        }
        self.enter_body(actuals, &[], &[], None);
    }

    fn enter_body(&mut self, actuals: Actuals, names: &[Name], values: &[Value], hash: Option<Value>) {
        let has_keywords = !names.is_empty() || hash.is_some();
        let Some(positional) = self.positional(actuals, has_keywords) else { return };
        let keywords = match hash {
            Some(hash) => Some(self.keywords_from_hash(hash)),
            None => self.keywords(names, values),
        };
        if let Some(keywords) = keywords {
            self.b.jump(self.body, &[&self.leading[..], &positional, &keywords].concat());
        }
    }

    /// A new array of the values and then the elements.
    fn joined(&mut self, singles: Vec<Value>, array: Option<Value>) -> Value {
        let joined = self.b.emit(Op::Tuple, &singles);
        if let Some(array) = array {
            self.helper(joined, "__concat", &[array]);
        }
        joined
    }

    fn hash(&mut self, entries: impl Iterator<Item = (Name, Value)>) -> Value {
        let class = self.b.literal(Literal::module(ModuleId::HASH));
        let hash = self.helper(class, "allocate", &[]);
        for (name, value) in entries {
            let key = self.b.literal(Literal::symbol(name));
            self.helper(hash, "__store", &[key, value]);
        }
        hash
    }

    /// The values of the positional parameters, unless the call is sure to fail.
    fn positional(&mut self, actuals: Actuals, has_keywords: bool) -> Option<Vec<Value>> {
        let spreads = self.is_lenient && self.signature.spreads_lone_array && !has_keywords;
        match (actuals.singles.as_slice(), actuals.array) {
            (&[lone], None) if spreads => {
                let list = self.helper(lone, "__to_list", &[]);
                Some(self.take_array(Vec::new(), list))
            }
            (_, None) => self.take_singles(actuals.singles),
            (singles, Some(array)) if spreads && singles.len() < 2 => {
                let all = self.joined(actuals.singles, Some(array));
                let list = self.helper(all, "__spread_if_lone", &[]);
                Some(self.take_array(Vec::new(), list))
            }
            (_, Some(array)) => Some(self.take_array(actuals.singles, array)),
        }
    }

    fn take_singles(&mut self, mut singles: Vec<Value>) -> Option<Vec<Value>> {
        let signature = self.signature;
        let fitted = singles.len().clamp(signature.fewest(), signature.most().unwrap_or(usize::MAX));
        if fitted != singles.len() && !self.is_lenient {
            let given = self.b.integer(singles.len());
            self.arity_error(given);
            return None;
        }
        let nil = self.b.nil();
        singles.resize(fitted, nil);
        let post = singles.split_off(fitted - signature.post.len());
        let mut middle = singles.split_off(signature.required.len()).into_iter();
        for _ in &signature.optional {
            let value = middle.next();
            singles.extend([value.unwrap_or(nil), self.b.literal(Literal::bool(value.is_some()))]);
        }
        singles.extend(signature.rest.map(|_| self.b.emit(Op::Tuple, middle.as_slice())));
        singles.extend(post);
        Some(singles)
    }

    /// Binds the leading required parameters to the singles, and the others to the array's elements.
    fn take_array(&mut self, mut singles: Vec<Value>, mut array: Value) -> Vec<Value> {
        let signature = self.signature;
        let extra = singles.split_off(singles.len().min(signature.required.len()));
        if !extra.is_empty() {
            array = self.joined(extra, Some(array));
        }
        let (taken, is_lenient) = (singles.len(), self.is_lenient);
        let (required, optional, post) =
            (signature.required.len() - taken, signature.optional.len(), signature.post.len());
        let length = self.b.primitive(Primitive::ArrayLength, &[array]);
        if !is_lenient {
            self.check_length(length, taken);
        }
        for position in 0..required {
            let index = self.b.integer(position);
            singles.push(if is_lenient {
                self.helper(array, "__at", &[index])
            } else {
                load(&mut self.b, array, position)
            });
        }
        for position in required..required + optional {
            let needed = self.b.integer(position + post + 1);
            let given = self.b.primitive(Primitive::FixnumLe, &[needed, length]);
            singles.extend([self.b.choose(given, |b| load(b, array, position), Builder::nil), given]);
        }
        let [required, before_rest, post_count] =
            [required, required + optional, post].map(|count| self.b.integer(count));
        if signature.rest.is_some() && !signature.forwards {
            singles.push(self.helper(array, "__middle", &[before_rest, post_count]));
        }
        for position in 0..post {
            let position = self.b.integer(position);
            singles.push(match signature.rest {
                Some(_) => self.helper(array, "__trailing", &[required, post_count, position]),
                None => self.helper(array, "__after_optional", &[required, before_rest, post_count, position]),
            });
        }
        singles
    }

    /// Goes on if `taken` arguments and `length` more are a number that the function accepts.
    fn check_length(&mut self, length: Value, taken: usize) {
        let taken = self.b.integer(taken);
        let given = self.b.primitive(Primitive::FixnumAdd, &[length, taken]);
        let fewest = self.b.integer(self.signature.fewest());
        let most = self.signature.most().map(|most| [given, self.b.integer(most)]);
        for bounds in std::iter::once([fewest, given]).chain(most) {
            let fits = self.b.primitive(Primitive::FixnumLe, &bounds);
            let failed = self.b.guard(fits);
            let passed = self.b.current;
            self.b.enter(failed);
            self.arity_error(given);
            self.b.enter(passed);
        }
    }

    fn arity_error(&mut self, given: Value) {
        let mut expected = match (self.signature.fewest(), self.signature.most()) {
            (fewest, None) => format!("{fewest}+"),
            (fewest, Some(most)) if fewest == most => fewest.to_string(),
            (fewest, Some(most)) => format!("{fewest}..{most}"),
        };
        let required: Vec<&str> = self
            .signature
            .keywords
            .iter()
            .filter(|keyword| keyword.required)
            .map(|keyword| &self.names[keyword.name])
            .collect();
        if !required.is_empty() && !self.code.from_prelude {
            expected +=
                &format!("; required keyword{}: {}", if required.len() > 1 { "s" } else { "" }, required.join(", "));
        }
        let expected = self.b.literal(Literal::utf8(&expected));
        self.fail("__arity_error", &[given, expected]);
    }

    fn symbols(&mut self, names: impl IntoIterator<Item = Name>) -> Vec<Value> {
        names.into_iter().map(|name| self.b.literal(Literal::symbol(name))).collect()
    }

    fn keywords(&mut self, names: &[Name], values: &[Value]) -> Option<Vec<Value>> {
        let declared = &self.signature.keywords;
        let missing: Vec<Name> = declared
            .iter()
            .filter(|keyword| keyword.required && !names.contains(&keyword.name))
            .map(|keyword| keyword.name)
            .collect();
        let entries = names.iter().copied().zip(values.iter().copied());
        let others: Vec<(Name, Value)> =
            entries.filter(|(name, _)| declared.iter().all(|keyword| keyword.name != *name)).collect();
        let unknown = others.iter().map(|&(name, _)| name).filter(|_| self.signature.keyword_rest.is_none()).collect();
        if let Some((helper, names)) = [("__missing_keywords", missing), ("__unknown_keywords", unknown)]
            .into_iter()
            .find(|(_, names)| !names.is_empty())
        {
            let names = self.symbols(names);
            let names = self.b.emit(Op::Tuple, &names);
            self.fail(helper, &[names]);
            return None;
        }
        let mut bound = Vec::new();
        for keyword in declared {
            let value = names.iter().position(|&name| name == keyword.name).map(|position| values[position]);
            bound.extend([value.unwrap_or_else(|| self.b.nil()), self.b.literal(Literal::bool(value.is_some()))]);
        }
        let is_nil = others.is_empty() && self.signature.optional_keywords;
        bound.extend(
            self.signature.keyword_rest.map(|_| if is_nil { self.b.nil() } else { self.hash(others.into_iter()) }),
        );
        Some(bound)
    }

    fn keywords_from_hash(&mut self, hash: Value) -> Vec<Value> {
        let declared = &self.signature.keywords;
        let required = self.symbols(declared.iter().filter(|keyword| keyword.required).map(|keyword| keyword.name));
        if !required.is_empty() {
            let required = self.b.emit(Op::Tuple, &required);
            self.helper(hash, "__require_keywords", &[required]);
        }
        let (fetch, keys) = (self.names.intern("fetch"), self.symbols(declared.iter().map(|keyword| keyword.name)));
        let mut bound = Vec::new();
        for (keyword, &key) in declared.iter().zip(&keys) {
            let given =
                if keyword.required { self.b.literal(Literal::bool(true)) } else { self.helper(hash, "key?", &[key]) };
            bound.extend([self.b.choose(given, |b| b.helper(hash, fetch, &[key]), Builder::nil), given]);
        }
        let others = if keys.is_empty() { hash } else { self.helper(hash, "except", &keys) };
        if self.signature.keyword_rest.is_some() {
            bound.push(others);
        } else {
            let unknown = self.helper(others, "keys", &[]);
            self.fail("__unknown_keywords", &[unknown]);
        }
        bound
    }

    /// Binds the leading parameters, and splices the other arguments into each call that forwards.
    fn forward(&mut self, mut actuals: Actuals, keywords: &Keywords, values: &[Value]) {
        let count = self.signature.required.len();
        let mut others = actuals.singles.split_off(count.min(actuals.singles.len()));
        if others.len() > MOST_FORWARDED || !self.signature.optional.is_empty() {
            self.b.emit(Op::Refuse(self.names.intern("forwarding these arguments with `...`"), None), &[]);
            return;
        }
        let taken = count - actuals.singles.len();
        let Some(leading) = self.positional(actuals.clone(), true) else { return };
        let positional = match actuals.array {
            Some(array) => {
                let [from, none] = [taken, 0].map(|count| self.b.integer(count));
                others.push(if taken == 0 { array } else { self.helper(array, "__middle", &[from, none]) });
                Positional::Spread(others.len() - 1, None)
            }
            None => Positional::Each(others.len()),
        };
        let too_complex = Op::Refuse(self.names.intern("`...` after a splat or keywords"), None);
        for inst in self.b.func.insts_mut() {
            let Op::Call(call) = &inst.op else { continue };
            if !call.shape.forwards {
                continue;
            }
            let positional = match (call.shape.positional, positional) {
                _ if call.shape.keywords.operand_count() > 0 => None,
                (Positional::Each(own), Positional::Each(more)) => Some(Positional::Each(own + more)),
                (Positional::Each(own), Positional::Spread(more, _)) => Some(Positional::Spread(own + more, None)),
                (Positional::Spread(..), _) => None,
            };
            inst.op = positional.map_or(too_complex.clone(), |positional| {
                let shape = Shape {
                    hidden: call.shape.hidden.clone(),
                    positional,
                    keywords: keywords.clone(),
                    forwards: false,
                };
                Op::Call(Rc::new(Call { target: call.target.clone(), shape }))
            });
            inst.args.extend(others.iter().chain(values).copied());
        }
        self.b.jump(self.body, &[&self.leading[..], &leading].concat());
    }
}

fn load(b: &mut Builder, array: Value, position: usize) -> Value {
    let index = b.integer(position);
    b.primitive(Primitive::ArrayLoad, &[array, index])
}
