//! Expands `Struct.new` and `Data.define` into a class with a field for each member.
//!
//! The methods that depend on the number of members are generated as Ruby. That text holds only
//! placeholders, which lowering replaces with the members' names.

use super::Lowerer;
use ir::index::Visibility;
use ir::names::HIDDEN;
use ir::{ModuleId, Name};
use lib_ruby_parser::Node;
use rustc_hash::{FxHashMap, FxHashSet};

impl Lowerer<'_> {
    pub(super) fn record(&mut self, base: ModuleId, args: &[Node], name: Option<&str>) -> Option<ModuleId> {
        let (members, keyword_init) = match args {
            [members @ .., Node::Kwargs(options)] if base == ModuleId::STRUCT => {
                (members, keyword_init(&options.pairs)?)
            }
            _ => (args, None),
        };
        let members = match members {
            [Node::Str(_), ..] if base == ModuleId::STRUCT => return None,
            [Node::Nil(_), members @ ..] if base == ModuleId::STRUCT => members,
            _ => members,
        };
        let members: Vec<Name> = self.literal_names(members)?;
        let has_setter = base == ModuleId::DATA && members.iter().any(|&name| self.program.names[name].ends_with('='));
        if has_setter || members.iter().collect::<FxHashSet<_>>().len() < members.len() {
            return None;
        }
        let class = self.new_module(name.unwrap_or_default().into(), Some(base));
        let mut placeholders = FxHashMap::default();
        // The class does not exist before its accessors do.
        let direct = std::mem::replace(&mut self.direct, true);
        for (position, &member) in members.iter().enumerate() {
            let written = self.program.names[member].to_owned();
            let field = self.name(&format!("{HIDDEN}{written}"));
            placeholders.extend([(format!("member{position}"), member), (format!("@member{position}"), field)]);
            self.spelled.insert(member);
            self.accessor(class, &written, field, Visibility::Public);
            if base == ModuleId::STRUCT {
                self.accessor(class, &format!("{written}="), field, Visibility::Public);
            }
        }
        self.direct = direct;
        self.generated_body(class, template(base, members.len(), keyword_init), placeholders);
        Some(class)
    }
}

fn keyword_init(options: &[Node]) -> Option<Option<bool>> {
    let [Node::Pair(pair)] = options else { return None };
    match (&*pair.key, &*pair.value) {
        (Node::Sym(key), _) if key.name.raw != b"keyword_init" => None,
        (Node::Sym(_), Node::True(_) | Node::Int(_) | Node::Sym(_) | Node::Str(_)) => Some(Some(true)),
        (Node::Sym(_), Node::False(_)) => Some(Some(false)),
        (Node::Sym(_), Node::Nil(_)) => Some(None),
        _ => None,
    }
}

/// The methods that `prelude/collections/record/` builds on.
fn template(base: ModuleId, count: usize, keyword_init: Option<bool>) -> String {
    let first = |count: usize, pattern: &str, separator: &str| {
        (0..count).map(|n| pattern.replace('#', &n.to_string())).collect::<Vec<_>>().join(separator)
    };
    let each = |pattern: &str| first(count, pattern, "");
    let stores = each("@member# = member#; ");
    let (positional, named) = (each("given# = (omitted# = true; nil), "), each("member#: nil, "));
    let own = if base == ModuleId::DATA {
        let shorter =
            (1..count).map(|n| format!("return __construct({}) if omitted{n}\n", first(n, "member#: given#, ", "")));
        format!(
            "def __initialize({required}) = ({stores}Primitive.freeze(self))
             def __with({current}**others)
               Primitive.optional_keywords
               return __remake({passed}**others) if others && !others.empty?
               {kept}true ? self : __remake({passed})
             end
             def self.__from_positional({positional}*extra)
               __too_many_values({count}, extra) if Primitive.fixnum_lt(0, Primitive.array_length(extra))
               {shorter}__construct({all})
             end
             class << self; alias new __new; alias [] __new; end",
            required = first(count, "member#:", ", "),
            current = each("member#: (kept# = true; @member#), "),
            kept = each("kept# && "),
            passed = each("member#: member#, "),
            shorter = shorter.collect::<String>(),
            all = each("member#: given#, "),
        )
    } else {
        format!(
            "def __initialize({}) = ({stores}nil)
             def __assign({positional}*extra)
               __too_many_values if Primitive.fixnum_lt(0, Primitive.array_length(extra))
               {}nil
             end
             def __copy_to(target) = target.__assign({})
             def self.__keyword_init = {}
             class << self
               alias new __construct; alias [] __construct; alias keyword_init? __keyword_init; alias inspect __describe_class
             end",
            first(count, "member#: nil", ", "),
            each("@member# = given#; "),
            each("@member#, "),
            keyword_init.map_or("nil".into(), |flag| flag.to_string()),
        )
    };
    format!(
        "def self.__members = [{}]
         def self.members = __members
         def self.__positional?(*given, {named}**others) = (Primitive.optional_keywords; Primitive.fixnum_lt(0, Primitive.array_length(given)))
         def self.__other_keywords?({named}**others) = (Primitive.optional_keywords; others ? true : false)
         def __values = [{}]
         def __set(index, value) = (Primitive.static(:index); {}value)
         {own}",
        each(":member#, "),
        each("@member#, "),
        each("@member# = value if Primitive.int_eq(index, #); "),
    )
}
