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
        if matches!(members.first(), Some(Node::Str(_))) && base == ModuleId::STRUCT {
            return None;
        }
        let members: Vec<Name> = self.literal_names(members)?;
        if members.iter().collect::<FxHashSet<_>>().len() < members.len() {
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
        (Node::Sym(_), Node::True(_)) => Some(Some(true)),
        (Node::Sym(_), Node::False(_)) => Some(Some(false)),
        (Node::Sym(_), Node::Nil(_)) => Some(None),
        _ => None,
    }
}

fn template(base: ModuleId, count: usize, keyword_init: Option<bool>) -> String {
    let each = |pattern: &str, separator: &str| {
        (0..count).map(|n| pattern.replace('#', &n.to_string())).collect::<Vec<_>>().join(separator)
    };
    let stores = each("@member# = member#", "; ");
    let positional = each("given# = (omitted# = true; nil), ", "");
    let too_many =
        "raise ArgumentError, 'struct size differs' if Primitive.fixnum_lt(0, Primitive.array_length(extra))";
    let construction = match keyword_init {
        _ if base == ModuleId::DATA => format!(
            "def initialize({}) = ({stores}; Primitive.freeze(self))
             def self.new({positional}*extra, **named)
               Primitive.silent
               Primitive.keywords_only_alone
               __arity_error(Primitive.array_length(extra) + {count}, '{}') if Primitive.fixnum_lt(0, Primitive.array_length(extra))
               {}
               __construct({})
             end
             class << self; alias [] new; end",
            each("member#:", ", "),
            if count == 0 { "0".into() } else { format!("0..{count}") },
            (0..count.max(1))
                .map(|n| match n {
                    0 => format!("return __construct(**named){}", if count == 0 { "" } else { " if omitted0" }),
                    _ => format!("return __construct({}) if omitted{n}", (0..n).map(|k| format!("member{k}: given{k}")).collect::<Vec<_>>().join(", ")),
                })
                .collect::<Vec<_>>()
                .join("\n"),
            each("member#: given#", ", "),
        ),
        Some(true) => format!("def initialize({}) = (Primitive.keywords_only_alone; {stores})", each("member#: nil", ", ")),
        Some(false) => format!("def initialize({positional}*extra) = ({too_many}; {})", each("@member# = given#", "; ")),
        None => format!(
            "def initialize({positional}*extra{}) = (Primitive.keywords_only_alone; {too_many}; {})",
            each(", member#: nil", ""),
            each("@member# = omitted0 ? member# : given#", "; ")
        ),
    };
    format!(
        "def self.__members = [{}]
         def self.__keyword_init = {}
         def __values = [{}]
         def __set(index, value) = (Primitive.static(:index); {}; value)
         {construction}",
        each(":member#", ", "),
        keyword_init.map_or("nil".into(), |flag| flag.to_string()),
        each("@member#", ", "),
        each("@member# = value if Primitive.int_eq(index, #)", "; "),
    )
}
