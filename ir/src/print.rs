//! Prints typed SSA.

use crate::{Edge, Executable, Exit, FuncId, Function, Literal, Member, Op, Scalar, Type, Value};
use std::fmt::{self, Display, Formatter};

impl Display for Executable {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (id, layout) in &self.layouts {
            let fields =
                layout.fields().iter().map(|&(name, ty)| format!("{}: {}", &self.names[name], self.display_type(ty)));
            let content = layout.element().map_or_else(|| list(fields), |element| self.display_type(element));
            writeln!(out, "layout {} {{{content}}}", self.display_member(Member::Object(id)))?;
        }
        for remark in &self.remarks {
            writeln!(out, "remark {:?}: {}", &self.names[self.sites[remark.site].method], remark.finding)?;
        }
        self.functions.keys().try_for_each(|id| write!(out, "\n{}", self.display_function(id)))
    }
}

impl Executable {
    pub fn display_type(&self, ty: Type) -> String {
        match ty {
            Type::EMPTY => "bot".into(),
            Type::BOOL => "bool".into(),
            _ => self.types[ty].iter().map(|&member| self.display_member(member)).collect::<Vec<_>>().join("|"),
        }
    }

    fn display_member(&self, member: Member) -> String {
        match member {
            Member::Object(id) => format!("{}#{}", self.layouts[id].name, id.as_u32()),
            Member::Module(id) => id.to_string(),
            Member::Scalar(Scalar::Integer(value)) => value.to_string(),
            Member::Scalar(Scalar::FloatBits(bits)) => format!("{:?}", f64::from_bits(bits)),
            Member::Scalar(Scalar::Symbol(name)) => format!(":{}", &self.names[name]),
            Member::Nil | Member::True | Member::False | Member::Unset => format!("{member:?}").to_lowercase(),
            _ => format!("{member:?}"),
        }
    }

    pub fn function_label(&self, id: FuncId) -> &str {
        &self.names[self.sites[self.functions[id].site].method]
    }

    pub fn display_function(&self, id: FuncId) -> impl Display {
        fmt::from_fn(move |out| {
            let func = &self.functions[id];
            let heat = if func.cold {
                " cold"
            } else if func.hot {
                " hot"
            } else {
                ""
            };
            writeln!(out, "function {id} {:?}{heat} -> {}", self.function_label(id), self.display_type(func.result))?;
            for (id, block) in &func.blocks {
                let params = list(block.params.iter().map(|&param| self.display_value(func, param)));
                let handler = block.handler.as_ref().map(|edge| format!(" rescue {}", display_edge(edge)));
                writeln!(out, "{id}({params}){}:", handler.unwrap_or_default())?;
                for inst in &block.insts {
                    let (result, args) = (self.display_value(func, inst.result), list(&inst.args));
                    writeln!(out, "  {}", format!("{result} = {} {args}", self.display_op(&inst.op)).trim_end())?;
                }
                writeln!(out, "  {}", display_exit(&block.exit))?;
            }
            Ok(())
        })
    }

    fn display_value(&self, func: &Function, value: Value) -> String {
        format!("{value}: {}", self.display_type(func.types[value]))
    }

    fn display_op(&self, op: &Op) -> String {
        let field = |layout, index: u32| &self.names[self.layouts[layout].fields()[index as usize].0];
        match *op {
            Op::Const(Literal::Single(member)) => self.display_member(member),
            Op::Const(Literal::String(ref text) | Literal::FrozenString(ref text)) => {
                format!("\"{}\"", text.bytes.escape_ascii())
            }
            Op::Primitive(primitive) | Op::Specialised(primitive, _) => primitive.signature().name.into(),
            Op::Fits(primitive) => format!("fits {}", primitive.signature().name),
            Op::Fitting(primitive) => format!("fitting {}", primitive.signature().name),
            Op::Raw(primitive) => format!("raw {}", primitive.signature().name),
            Op::Runtime(signature) => format!("runtime {}", signature.name),
            Op::Invoke(callee) => format!("call {callee} {:?}", self.function_label(callee)),
            Op::Test(ty) => format!("test {}", self.display_type(ty)),
            Op::New(_) => "new".into(),
            Op::Load(layout, index) => format!("load {}", field(layout, index)),
            Op::Store(layout, index) => format!("store {}", field(layout, index)),
            ref other => format!("{other:?}").to_lowercase(),
        }
    }
}

fn display_exit(exit: &Exit) -> String {
    match exit {
        Exit::Jump(edge) => format!("jump {}", display_edge(edge)),
        Exit::Branch(value, [yes, no]) => format!("branch {value}, {}, {}", display_edge(yes), display_edge(no)),
        Exit::Return(value) => format!("return {value}"),
        Exit::Throw(value) => format!("throw {value}"),
        Exit::Unreachable => "unreachable".into(),
    }
}

fn display_edge(edge: &Edge) -> String {
    format!("{}({})", edge.target, list(&edge.args))
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
